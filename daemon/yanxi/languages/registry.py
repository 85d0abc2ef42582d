"""The built-in languages. A new one is a folder beside this file and a line here."""

from yanxi.languages.language import Language
from yanxi.languages.python.language import Python

BUILT_IN: tuple[Language, ...] = (Python(),)
