"""The memory of a child and its descendants, seen from outside, so that it is the same for any language."""

from contextlib import suppress
from pathlib import Path

import psutil


class MemoryGauge:
    """How far resident memory rose above its level when the gauge was made."""

    def __init__(self, pid: int) -> None:
        self._before: dict[psutil.Process, int] = {}
        self._with_peak_reset: set[psutil.Process] = set()
        self._rise = 0
        for process in process_tree(pid):
            with suppress(psutil.Error, OSError):
                self._before[process] = process.memory_info().rss
                # Linux keeps a high-water mark, which this resets. It catches a peak between two samples.
                Path(f"/proc/{process.pid}/clear_refs").write_bytes(b"5")
                self._with_peak_reset.add(process)

    def sample(self) -> int:
        """The highest rise so far, in bytes."""
        rise = 0
        for process, before in self._before.items():
            with suppress(psutil.Error, OSError, IndexError):
                now = (
                    _high_water_mark(process.pid)
                    if process in self._with_peak_reset
                    else process.memory_info().rss
                )
                rise += max(now - before, 0)
        self._rise = max(self._rise, rise)
        return self._rise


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
    return int(Path(f"/proc/{pid}/status").read_bytes().partition(b"VmHWM:")[2].split()[0]) * 1024
