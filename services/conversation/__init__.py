"""Understands what a person says to a robot, and words the reply. It stores and sends nothing."""
