"""Finds a value that fits some schemas and not others, or shows that there is none.

A schema becomes a formula over simple constraints (`formulas`). `solver` picks among its choices, and
one file for each kind of value builds a value that meets the constraints picked.
"""
