"""The program that runs on a robot, in the standard library of Python 3.9 alone."""

from robot_agent.drivers.base import Driver, DriverError, Sensor, Step
from robot_agent.halt import Halt

__all__ = ["Driver", "DriverError", "Halt", "Sensor", "Step"]
