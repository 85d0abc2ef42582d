"""Finds what a package's files define, so that a new rule, tool or command needs no registration."""

import pkgutil
from importlib import import_module
from typing import TypeVar

_Item = TypeVar("_Item")


def instances_in(package: str, kind: type[_Item]) -> list[_Item]:
    """The top-level instances of `kind` in a package and below it, by file name and then in source order."""
    modules = pkgutil.walk_packages(import_module(package).__path__, f"{package}.")
    values = (value for module in modules for value in vars(import_module(module.name)).values())
    return list({id(value): value for value in values if isinstance(value, kind)}.values())
