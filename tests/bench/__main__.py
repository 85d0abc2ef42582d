"""The benchmark: `python -m tests.bench`. It installs Django and the peers, and prints Markdown tables."""

import argparse
import os
import platform
import tempfile
from functools import partial
from pathlib import Path

from tests.bench import peers, requests, scaling, subjects
from tests.bench.bench import Bench

SUITES = {
    "django": partial(peers.run, subject=subjects.DJANGO),
    "go": partial(peers.run, subject=subjects.GO),
    "typescript": partial(peers.run, subject=subjects.EFFECT),
    "scaling": scaling.run,
    "requests": requests.run,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", action="append", choices=SUITES)
parser.add_argument("--rounds", type=int, default=40, help="an even number")
parser.add_argument(
    "--folder", type=Path, default=Path(tempfile.gettempdir(), "yanxi-bench"), help="for downloads"
)
options = parser.parse_args()

bench = Bench(options.folder, options.rounds)
bench.install()
print(
    f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}."
)
print("Medians, with the 95th percentile in brackets.")
try:
    for suite in options.only or SUITES:
        bench.reset()
        SUITES[suite](bench)
finally:
    bench.reset()
