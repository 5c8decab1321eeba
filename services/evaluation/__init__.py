"""Measures a provider on labelled text, through the real planner."""
