"""Measures the memory of a test run's child process and its descendants, to enforce memory limits.

The figures come from the operating system, so they mean the same for every language.
"""

from contextlib import suppress
from pathlib import Path

import psutil

_RESET_HIGH_WATER_MARK = b"5"


class MemoryGauge:
    """How far resident memory rose above its level when the gauge was made."""

    def __init__(self, pid: int) -> None:
        self._resident_at_start: dict[psutil.Process, int] = {}
        self._with_peak_reset: set[psutil.Process] = set()
        self._highest_rise = 0
        for process in process_tree(pid):
            with suppress(psutil.Error, OSError):
                self._resident_at_start[process] = process.memory_info().rss
                # Linux keeps a high-water mark, which this resets. It catches a peak between two samples.
                Path(f"/proc/{process.pid}/clear_refs").write_bytes(_RESET_HIGH_WATER_MARK)
                self._with_peak_reset.add(process)

    def sample(self) -> int:
        """The highest rise so far, in bytes."""
        rise = 0
        for process, before in self._resident_at_start.items():
            with suppress(psutil.Error, OSError, IndexError):
                if process in self._with_peak_reset:
                    resident = _high_water_mark(process.pid)
                else:
                    resident = process.memory_info().rss
                rise += max(resident - before, 0)
        self._highest_rise = max(self._highest_rise, rise)
        return self._highest_rise


def process_tree(pid: int) -> list[psutil.Process]:
    try:
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


def resident_bytes(pid: int) -> int:
    total = 0
    for process in process_tree(pid):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def _high_water_mark(pid: int) -> int:
    """The peak resident memory of a Linux process, in bytes."""
    status = Path(f"/proc/{pid}/status").read_bytes()
    kilobytes = status.partition(b"VmHWM:")[2].split()[0]
    return int(kilobytes) * 1024
