"""Work counted in lines of Python run, which no load on the machine changes."""

import sys


def steps_of(action):
    """Only those of the calling thread."""
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(before)
    return count


def assert_linear(measure):
    """`measure` gives the steps for a size. Each doubling adds twice what the last did; a square, 4 times."""
    # The first run pays for imports and caches. The names that the others add are all of one length.
    _, small, middle, large = (measure(size) for size in (20, 100, 200, 400))
    assert small < middle < large < middle + 2.3 * (middle - small), (small, middle, large)
