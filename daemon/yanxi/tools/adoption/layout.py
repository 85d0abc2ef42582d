"""Finds the folders of a repository that make sensible modules, and the globs that name them."""

import glob
import re
from collections import Counter
from collections.abc import Iterator

from yanxi.graph import inputs
from yanxi.graph.incremental import Database
from yanxi.graph.languages import language_of
from yanxi.graph.modules import Module, expand
from yanxi.languages.language import Language
from yanxi.model import paths

MANIFESTS = ("package.json", "pyproject.toml", "setup.py", "setup.cfg", "go.mod")
SOURCE_FOLDERS = ("src", "lib")

_NOT_OURS = frozenset(
    "vendor _vendor vendored third_party thirdparty testdata bower_components jspm_packages".split()
)
_OUTPUT = frozenset("build dist out target coverage public static assets".split())
_TESTS = frozenset("tests __tests__ __mocks__ __fixtures__ __snapshots__".split())
_AROUND_THE_PRODUCT = re.compile(
    r"t|test|testing|specs?|e2e|fixtures|doc|example|samples?|bench|benchmarks?|scripts|playground"
    r"|(?:.*[-_])?(?:docs|examples|tests)(?:[-_].*)?"
)
_TOOLING = re.compile(
    r"\..*|.*\.(?:config|conf|setup|d)\.\w+|(?:gulpfile|Gruntfile)\.\w+"
    r"|(?:setup|manage|noxfile|tasks|fabfile|versioneer|hatch_build|runtests)\.py"
)
_FILES_OF_A_LARGE_PACKAGE = 40


def find_modules(db: Database) -> list[str]:
    """Sorted folders.

    A folder is divided where it only groups others, or holds most of the code in its language. Where a
    folder is what an import names, as in Go, each is a module.
    """
    return sorted(_Survey(db).modules("", None))


def globs_for(db: Database, folders: list[str]) -> list[str]:
    """Few globs that match these folders and no other with source, so that a new sibling is noticed."""
    survey, wanted = _Survey(db), set(folders)
    globs, left = [], set(folders)
    above = {upper for folder in folders for upper in paths.upwards(folder)}
    # A wildcard in the root would catch tomorrow's `docs` and `tests`.
    for folder in sorted(above - {""}):
        for wildcard in ("**", "*"):
            pattern = paths.join(glob.escape(folder), wildcard)
            matched = expand(db, pattern)
            holders = survey.own if wildcard == "**" else survey.below
            with_source = {each for each in matched if holders.get(each)}
            is_deep = any(folder not in (each, paths.parent(each)) for each in with_source)
            if with_source <= wanted and len(with_source & left) > 1 and is_deep == (wildcard == "**"):
                globs.append(pattern)
                left -= matched
    return sorted([*globs, *(glob.escape(folder) or "." for folder in left)])


def language_for(db: Database, module: Module) -> Language | None:
    """A folder's own files outweigh those below it, such as the scripts among a Python package's assets."""
    own = [language for path, language in _source_in(db, module.folder) if not _is_tooling(db, path)]
    if inputs.kind(db, paths.join(module.folder, "__init__.py")) == "file":
        return language_of(db, "__init__.py")
    if module.language and (not own or any(each.family == module.language.family for each in own)):
        return module.language
    return next((language for language, _ in Counter(own).most_common(1)), None)


def source_paths(db: Database) -> Iterator[tuple[str, Language]]:
    """All source but tests, whether or not a module reads it."""
    for folder in sorted(inputs.all_folders(db)):
        yield from _source_in(db, folder)


def _source_in(db: Database, folder: str) -> Iterator[tuple[str, Language]]:
    for name, kind in sorted(inputs.listing(db, folder).items()):
        path = paths.join(folder, name)
        language = language_of(db, path) if kind == "file" else None
        if language and language.is_source(path) and not language.is_test(name):
            yield path, language


def _is_tooling(db: Database, path: str) -> bool:
    return bool(_TOOLING.fullmatch(paths.basename(path))) and _is_top(db, paths.parent(path))


def _is_package(db: Database, folder: str) -> bool:
    return any(inputs.kind(db, paths.join(folder, name)) for name in MANIFESTS)


def _is_top(db: Database, folder: str) -> bool:
    return not folder or _is_package(db, folder)


class _Survey:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.own: dict[str, list[tuple[str, Language]]] = {}
        self.below: dict[str, Counter[str]] = {}
        self._product: dict[str, Counter[str]] = {}
        for path, language in source_paths(db):
            self.own.setdefault(paths.parent(path), []).append((path, language))
        for path, language in (file for files in self.own.values() for file in files):
            is_product = not _is_tooling(self._db, path)
            for folder in paths.upwards(paths.parent(path)):
                self.below.setdefault(folder, Counter())[language.family] += 1
                self._product.setdefault(folder, Counter())[language.family] += is_product
                is_product = is_product and not (self._is_foreign(folder) or self._is_aside(folder))

    def modules(self, folder: str, around: str | None) -> Iterator[str]:
        """`around` is the language family of the nearest module above."""
        children = [child for child in inputs.subfolders(self._db, folder) if child in self.below]
        own = self._own_language(folder)
        if folder and not self._is_divided(folder, children):
            yield from [folder] if self._has_code(folder) else []
            return
        if own or self._has_contract(folder):
            yield folder
        around = own.family if own else around
        for child in children:
            if self._is_foreign(child) or self._is_aside(child):
                # Left out, its imports would count as those of the module above it.
                if around in self.below[child] and self._has_code(child):
                    yield from self._set_apart(child)
            else:
                yield from self.modules(child, around)

    def _set_apart(self, folder: str) -> Iterator[str]:
        return self.modules(folder, None) if self._is_by_folder(folder) else iter([folder])

    def _is_divided(self, folder: str, children: list[str]) -> bool:
        inner = [child for child in children if not self._is_foreign(child) and not self._is_aside(child)]
        if self._is_by_folder(folder):
            return bool(children)
        if not inner:
            return False
        family, count = self._product[folder].most_common(1)[0]
        share = count / max(self._product[""][family], count, 1)
        if share >= 0.8 or (share > 0.5 and count >= _FILES_OF_A_LARGE_PACKAGE):
            return True
        if any(
            _is_package(self._db, each) for each in self.below if each != folder and self._holds(inner, each)
        ):
            return True
        if _is_package(self._db, folder):
            # A Python distribution is imported by the names of the packages in it.
            return family == "python" and not self._own_language(folder)
        has_init = inputs.kind(self._db, paths.join(folder, "__init__.py"))
        return not self._own_language(folder) and not has_init

    def _is_by_folder(self, folder: str) -> bool:
        return any(
            language.unit_is_folder
            for each, files in self.own.items()
            if paths.is_within(each, folder)
            for _, language in files
        )

    def _own_language(self, folder: str) -> Language | None:
        """The commonest among the files directly in a folder that hold some of the product."""
        files = self.own.get(folder, ())
        code = (
            language for path, language in files if not _is_tooling(self._db, path) and self._is_code(path)
        )
        return next((language for language, _ in Counter(code).most_common(1)), None)

    def _has_code(self, folder: str) -> bool:
        below = (each for each in self.own if paths.is_within(each, folder))
        return self._has_contract(folder) or any(map(self._own_language, below))

    def _has_contract(self, folder: str) -> bool:
        return inputs.kind(self._db, paths.join(folder, paths.CONTRACT_FILE)) == "file"

    def _is_code(self, path: str) -> bool:
        """An empty `__init__.py` only marks a package."""
        facts = inputs.facts(self._db, path)
        return paths.basename(path) != "__init__.py" or bool(facts.definitions or facts.imports)

    def _is_foreign(self, folder: str) -> bool:
        name = paths.basename(folder)
        return name.startswith(".") or name in _NOT_OURS

    def _is_aside(self, folder: str) -> bool:
        """Tests, examples, assets and build output. Deeper down, a `test` or `build` may well be product."""
        name, above = paths.basename(folder), paths.parent(folder)
        is_in_python_package = inputs.kind(self._db, paths.join(above, "__init__.py"))
        if is_in_python_package and set(self.below[folder]) == {"typescript"}:
            return not any(
                _is_package(self._db, each) for each in self.below if paths.is_within(each, folder)
            )
        if name in _OUTPUT and (_is_top(self._db, above) or is_in_python_package):
            files = self.own.get(folder, ())
            return not any(
                language.unit_is_folder or path.endswith("__init__.py") for path, language in files
            )
        return name in _TESTS or (bool(_AROUND_THE_PRODUCT.fullmatch(name)) and _is_top(self._db, above))

    @staticmethod
    def _holds(folders: list[str], path: str) -> bool:
        return any(paths.is_within(path, folder) for folder in folders)
