import random
import subprocess

from tests.support.processes import require_program
from yanxi.model.line_diffs import unified_diff


def test_git_can_apply_any_diff(tmp_path):
    chance, expected, patch = random.Random(1), {}, ""
    for number in range(200):
        kinds, length = chance.choice([(2, 20), (30, 20), (2, 700), (900, 700)])
        old = [str(chance.randrange(kinds)) for _ in range(chance.randint(1, length))]
        new = [
            each for line in old for each in chance.choice([[line]] * 8 + [[], [chance.choice(old), line]])
        ]
        (tmp_path / f"{number}.txt").write_bytes("".join(f"{line}\n" for line in old).encode())
        expected[f"{number}.txt"] = new = new or ["other"]
        patch += unified_diff(f"{number}.txt", old, new)
    subprocess.run([require_program("git"), "apply"], cwd=tmp_path, input=patch.encode(), check=True)
    assert {name: (tmp_path / name).read_text().split() for name in expected} == expected


def test_only_what_changed_is_shown_with_a_line_around_it():
    old = ["a", "}", "b", "}", "c", "}", "d"]
    assert unified_diff("x", old, old) == ""
    changed = unified_diff("x", old, [*old[:4], "e", *old[5:]])
    assert changed == "--- a/x\n+++ b/x\n@@ -4,3 +4,3 @@\n }\n-c\n+e\n }\n"
