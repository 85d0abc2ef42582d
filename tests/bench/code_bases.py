"""The real code that `agreement` and `breaking_edits` run on, fetched at pinned versions."""

import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class CodeBase:
    name: str
    language: str
    package: str
    """As pip, apt-get or npm is asked for it."""
    folder: str
    """Where the source is in the package."""
    explained: dict[str, str] = field(default_factory=dict)
    """Globs over the differences that are understood, each with its reason."""


_DYNAMIC = "its file has a module-level `__getattr__`, and so may define any name"
_DOT_IMPORT = "the file dot-imports a third-party package, which may define any bare name"

CODE_BASES = [
    CodeBase("django", "python", "django==5.2.20", "django"),
    CodeBase("scrapy", "python", "scrapy==2.20.0", "scrapy"),
    CodeBase("sphinx", "python", "sphinx==9.0.4", "sphinx", {"unmarked get_type_hints *": _DYNAMIC}),
    CodeBase("poetry", "python", "poetry==2.1.3", "poetry"),
    CodeBase("tox", "python", "tox==4.26.0", "tox"),
    CodeBase("pdm", "python", "pdm==2.24.2", "pdm"),
    CodeBase("gin", "go", "golang-github-gin-gonic-gin-dev=1.8.1-1", "github.com/gin-gonic/gin"),
    CodeBase(
        "go-git",
        "go",
        "golang-github-go-git-go-git-dev=5.4.2-3",
        "github.com/go-git/go-git",
        {"unmarked * plumbing/*_test.go:*": _DOT_IMPORT},
    ),
    CodeBase("grpc", "go", "golang-google-grpc-dev=1.33.3-2", "google.golang.org/grpc"),
    CodeBase(
        "x-tools",
        "go",
        "golang-golang-x-tools-dev=1:0.5.0+ds-1",
        "golang.org/x/tools",
        {"unmarked * cmd/stringer/endtoend_test.go:*": "the file has the build tag `ignore`"},
    ),
    CodeBase("goldmark", "go", "golang-github-yuin-goldmark-dev=1.5.4-1", "github.com/yuin/goldmark"),
    CodeBase(
        "rxjs",
        "typescript",
        "rxjs@7.8.2",
        "src",
        {"error src/tsconfig.base.json:2 *": "it extends a file outside `src`, which is not copied"},
    ),
    CodeBase("trpc", "typescript", "@trpc/server@11.37.2", "src"),
    CodeBase("apollo", "typescript", "@apollo/server@5.5.4", "src"),
    CodeBase("tiptap", "typescript", "@tiptap/core@3.35.3", "src"),
    CodeBase("eslint", "typescript", "eslint@10.17.0", "lib"),
]

FURTHER_CODE_BASES = [
    CodeBase("mkdocs", "python", "mkdocs==1.6.1", "mkdocs"),
    CodeBase("httpie", "python", "httpie==3.2.4", "httpie"),
    CodeBase("livekit", "typescript", "livekit-client@2.25.0", "src"),
    CodeBase("query-core", "typescript", "@tanstack/query-core@5.109.0", "src"),
    CodeBase("mobx", "typescript", "mobx@7.1.8", "src"),
    CodeBase("redux-toolkit", "typescript", "@reduxjs/toolkit@2.17.0", "src"),
    CodeBase("hls", "typescript", "hls.js@1.7.5", "src"),
    CodeBase("mediabunny", "typescript", "mediabunny@1.66.7", "src"),
]
"""For `breaking_edits` alone."""

HELD_OUT_CODE_BASES = [
    CodeBase("mitmproxy", "python", "mitmproxy==11.0.2", "mitmproxy"),
    CodeBase("streamlink", "python", "streamlink==8.6.3", "streamlink"),
    CodeBase("serf", "go", "golang-github-hashicorp-serf-dev=0.9.4~ds1-1", "github.com/hashicorp/serf"),
    CodeBase(
        "distribution",
        "go",
        "golang-github-docker-distribution-dev=2.8.2+ds1-1",
        "github.com/docker/distribution",
    ),
    CodeBase("tldraw", "typescript", "@tldraw/editor@5.6.2", "src"),
    CodeBase("immer", "typescript", "immer@11.2.26", "src"),
]
"""For `breaking_edits --held-out`. Their figures mean something only while no rule is tuned on them."""


def run(*command, cwd, env=None, statuses=(0,)):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    if done.returncode not in statuses:
        raise RuntimeError(f"`{' '.join(map(str, command))}` failed:\n{done.stderr[-2000:]}")
    return done.stdout


def cached(folder, fill):
    """A folder that `fill` makes once. An interrupted download is begun again."""
    if not folder.exists():
        draft = folder.with_name(folder.name + ".part")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        fill(draft)
        draft.rename(folder)
    return folder


def pip_install(package, folder):
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "-t", ".", package, cwd=folder)


def bare_clone(repository, folder):
    """The folder, into which `owner/name` is cloned from GitHub unless it exists."""
    url = f"https://github.com/{repository}.git"
    return cached(folder, lambda draft: run("git", "clone", "--bare", url, ".", cwd=draft))


def check_out(base: CodeBase, work: Path, root: Path):
    """Lay the source out at `root` as it is in its repository, without what a build adds."""
    download = cached(work / "downloads" / base.package.replace("/", "-"), lambda into: _fetch(base, into))
    if base.language == "python":
        shutil.copytree(download / base.folder, root / base.folder)
    elif base.language == "go":
        shutil.copytree(download / "usr/share/gocode/src" / base.folder, root, symlinks=True)
    else:
        shutil.copytree(download / "package" / base.folder, root / base.folder)
        shutil.copy(download / "package/package.json", root)


def _fetch(base, folder):
    if base.language == "python":
        pip_install(base.package, folder)
    elif base.language == "go":
        run("apt-get", "download", base.package, cwd=folder)
        run("dpkg-deb", "--extract", next(folder.glob("*.deb")), ".", cwd=folder)
    else:
        run("npm", "pack", "--ignore-scripts", base.package, cwd=folder)
        run("tar", "xzf", next(folder.glob("*.tgz")).name, cwd=folder)
