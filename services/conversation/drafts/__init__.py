"""Holds a model in: takes out of its draft whatever the robot must not say."""
