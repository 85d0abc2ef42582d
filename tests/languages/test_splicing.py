"""Reading one edited function gives what reading the whole file would."""

import random
import subprocess
from pathlib import Path

import pytest

import yanxi
from tests.bench.generated import source
from tests.support.processes import require_program
from yanxi.languages.registry import BUILT_IN
from yanxi.languages.splicing import spliced

LANGUAGES = {language.name: language for language in BUILT_IN}


def edited(lines, chance):
    """A line removed, repeated, borrowed from elsewhere in the file, or cut short."""
    at, other = chance.randrange(len(lines)), chance.choice(lines)
    indent = lines[at][: len(lines[at]) - len(lines[at].lstrip())]
    choices = [
        [],
        [lines[at]] * 2,
        [indent + other.strip(), lines[at]],
        [lines[at][:-1]],
        [lines[at], other],
        [lines[at], ""],
    ]
    return lines[:at] + chance.choice(choices) + lines[at + 1 :]


def count_splices(language, extension, texts, edits):
    chance, splices = random.Random(1), 0
    for text in texts:
        before, old = text.split("\n"), language.extract(text, extension)
        for _ in range(edits):
            after = edited(before, chance)
            if facts := spliced(language, extension, old, before, after):
                assert facts == language.extract("\n".join(after), extension), set(after) ^ set(before)
                splices += 1
    return splices


def texts_of(folder, pattern, most):
    return [path.read_text("utf-8") for path in sorted(Path(folder).rglob(pattern))[:most]]


def test_python():
    assert (
        count_splices(LANGUAGES["python"], ".py", texts_of(Path(yanxi.__file__).parent, "*.py", 80), 12) > 100
    )


def test_go():
    root = subprocess.check_output([require_program("go"), "env", "GOROOT"], text=True).strip()
    assert count_splices(LANGUAGES["go"], ".go", texts_of(f"{root}/src/text", "*.go", 15), 20) > 20


@pytest.mark.parametrize(("name", "extension"), [("typescript", ".ts"), ("javascript", ".cjs")])
def test_scripts(name, extension):
    texts = [source(name, 60)] if name == "typescript" else texts_of(Path(yanxi.__file__).parent, "*.cjs", 3)
    assert count_splices(LANGUAGES[name], extension, texts, 200) > 10
