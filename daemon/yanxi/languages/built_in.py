"""The built-in languages. A new one is a folder beside this file, and an entry here."""

from yanxi.languages.go.language import GO
from yanxi.languages.language import Language
from yanxi.languages.python.language import PYTHON
from yanxi.languages.typescript.language import JAVASCRIPT, TYPESCRIPT

BUILT_IN: tuple[Language, ...] = (GO, PYTHON, TYPESCRIPT, JAVASCRIPT)
