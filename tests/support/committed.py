"""Puts a test's project in git, so that later edits have a baseline."""


def commit(project, text=""):
    project.write(text)
    project.git("init")
    project.git("add", "-A")
    project.git("commit", "--allow-empty", "-m", "Baseline")
    return project


def move(project, old, new):
    (project.root / new).parent.mkdir(parents=True, exist_ok=True)
    (project.root / old).rename(project.root / new)


def delete(project, *paths):
    for path in paths:
        (project.root / path).unlink()
