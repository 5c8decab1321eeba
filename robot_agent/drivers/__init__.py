"""What turns a step into motion."""
