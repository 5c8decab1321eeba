"""The program that runs on a robot, in the standard library of Python 3.9 alone."""
