"""Compiles the regular expressions in users' schemas, conventions and templates.

RE2 matches in linear time, so no pattern can stall the daemon.
"""

from functools import lru_cache
from typing import Any


@lru_cache(maxsize=1024)
def re2_pattern(pattern: str | bytes, captures: bool = True) -> Any:
    """The compiled expression, or else RE2's error message as a string."""
    import re2

    options = re2.Options()
    options.log_errors = False
    options.never_capture = not captures
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        return error.args[0].decode(errors="replace")
    except UnicodeEncodeError:
        return "half of a surrogate pair is no character"
