"""Answering a message to a robot."""
