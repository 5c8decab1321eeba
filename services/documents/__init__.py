"""A file or pasted text to a script."""
