"""The built-in languages. A new one is a folder beside this file, whose `language.py` makes an instance."""

import pkgutil
from importlib import import_module
from importlib.util import find_spec

from yanxi.languages.language import Language

BUILT_IN: tuple[Language, ...] = tuple(
    value
    for package in pkgutil.iter_modules(import_module(__package__).__path__)
    if package.ispkg and find_spec(f"{__package__}.{package.name}.language")
    for value in vars(import_module(f"{__package__}.{package.name}.language")).values()
    if isinstance(value, Language)
)
