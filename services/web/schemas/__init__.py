"""Bodies, queries and replies. Unknown fields in a request are ignored, and listed."""
