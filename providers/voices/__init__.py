"""Voices, which turn a clause into sound. Each is imported only when it is chosen."""
