"""The built-in languages. To add one, see "Adding a language" in docs/architecture.md."""

from yanxi.languages.go.language import GO
from yanxi.languages.language import Language
from yanxi.languages.python.language import PYTHON
from yanxi.languages.typescript.language import JAVASCRIPT, TYPESCRIPT

BUILT_IN: tuple[Language, ...] = (GO, PYTHON, TYPESCRIPT, JAVASCRIPT)
