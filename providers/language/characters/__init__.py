"""Finds who is in a story, who does what in it, and who says each line."""
