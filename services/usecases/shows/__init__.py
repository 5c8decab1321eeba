"""Shows: starting one, giving its cues, and ending it."""
