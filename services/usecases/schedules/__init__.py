"""Timers, times of day and named scenes."""
