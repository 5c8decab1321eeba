"""Keeping, changing and opening a robot's memories."""
