"""A user's own driver, named as `module:Class` or `file.py:Class`."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Mapping
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from robot_agent.drivers.base import Driver
from robot_agent.messages import StartError


def load_driver(reference: str, options: Mapping[str, str]) -> Driver:
    source, _, name = reference.rpartition(":")
    if not source or not name:
        raise StartError(
            "--driver must be sim, serial, exec, mqtt, mcp, module:Class or file.py:Class, "
            f"not {reference!r}"
        )
    try:
        found = getattr(_import(source), name)
        if not (isinstance(found, type) and issubclass(found, Driver)):
            raise StartError(f"{reference} must be a subclass of robot_agent.Driver")
        if found.perform is Driver.perform:
            raise StartError(f"{reference} must define perform(self, step, halt)")
        driver = found(**options)
    except StartError:
        raise
    except Exception as error:
        raise StartError(f"cannot load {reference}: {type(error).__name__}: {error}") from None
    if isinstance(driver.skills, str) or isinstance(driver.sensors, str):
        raise StartError(f"{reference}: skills and sensors must be lists of names")
    return driver


def _import(source: str) -> ModuleType:
    # Last on the path, so that the user's files cannot hide the standard library.
    if not source.endswith(".py"):
        sys.path.append(str(Path.cwd()))
        return importlib.import_module(source)
    path = Path(source).expanduser().resolve()
    sys.path.append(str(path.parent))
    spec = spec_from_file_location("_user_driver", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
