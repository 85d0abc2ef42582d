"""Random edits, moves, deletions and changes of settings in a small project."""

import json
import shutil

from tests.support.projects import contract

MODULES = ["alpha", "beta", "gamma", "delta"]
FILES = ["one.py", "two.py", "__init__.py", "deep/one.py", "deep/er/two.py", "test_it.py"]
NAMES = ["load", "save", "Store"]


def random_source(chance):
    def line():
        other = f"pkg.{chance.choice(MODULES)}" + chance.choice(["", ".one", ".two", ".deep.one"])
        name = chance.choice(NAMES)
        common = [
            f"def {name}():\n    return 1",
            f"from {other} import {name}",
            f"import {other}\n{other}.{name}()",
        ]
        return chance.choice(
            [*common * 4, f"from {other} import *", f"from .two import {name}", f"{name}()", "def (:"]
        )

    return "\n".join(line() for _ in range(chance.randint(0, 4))) + "\n"


def random_step(project, chance):
    def some_folder():
        return project.root / "pkg" / chance.choice(MODULES) / chance.choice(["", "", "deep", "deep/er"])

    def some_file():
        return f"pkg/{chance.choice(MODULES)}/{chance.choice(FILES)}"

    module, roll = chance.choice(MODULES), chance.random()
    if roll < 0.45:
        project.put(some_file(), random_source(chance))
    elif roll < 0.6:
        interface = chance.choice([{}, {"entries": {chance.choice(NAMES): {}}}, {"public": ["one.*"]}])
        text = contract(module, dependencies=chance.sample(MODULES, 2), interface=interface)
        project.put(f"pkg/{module}/module.json", chance.choice([text] * 5 + [text[:30]]))
    elif roll < 0.68:
        (project.root / some_file()).unlink(missing_ok=True)
    elif roll < 0.76:
        project.put("draft.tmp", random_source(chance))
        (target := project.root / some_file()).parent.mkdir(parents=True, exist_ok=True)
        (project.root / "draft.tmp").replace(target)
    elif roll < 0.88:
        old, new = chance.sample([some_folder(), some_folder(), project.root.parent / "outside"], 2)
        if old.exists() and not new.exists() and new.parent.exists() and old not in new.parents:
            old.rename(new)
    elif roll < 0.91:
        shutil.rmtree(some_folder(), ignore_errors=True)
    elif roll < 0.95:
        project.put(
            chance.choice([".gitignore", "pkg/.gitignore"]),
            chance.choice(["", "deep/\n", "two.py\n", "beta\n"]),
        )
    else:
        settings = {
            "modules": chance.choice([["pkg/*"], ["pkg", "pkg/*"], ["pkg/*", "pkg/*/deep"]]),
            "exclude": chance.choice([[], ["er/"]]),
            "layers": chance.choice([[], [["a*"], ["b*"]]]),
        }
        project.put(".yanxi/project.json", json.dumps(settings))


def start(project):
    project.put(".yanxi/project.json", '{"modules": ["pkg/*"], "auto_sync": false}')
    project.put("pkg/__init__.py", "")
