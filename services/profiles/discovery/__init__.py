"""Writes a profile from what devices announce or a server lists, for a person to read and keep."""
