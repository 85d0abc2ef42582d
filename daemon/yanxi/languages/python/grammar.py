"""Python's tree-sitter grammar."""

import tree_sitter_python

from yanxi.syntax.grammar import Grammar

GRAMMAR = Grammar(tree_sitter_python.language)
