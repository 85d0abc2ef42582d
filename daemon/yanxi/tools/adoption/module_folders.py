"""Finds the folders of a repository that make sensible modules, and the globs that name them."""

import glob
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from yanxi.engine.database import Database
from yanxi.languages.language import Language
from yanxi.model import paths
from yanxi.semantics import inputs
from yanxi.semantics.known_languages import language_of, languages
from yanxi.semantics.modules import Module, contract_path_in, expand

_NEVER_PRODUCT = frozenset(
    """vendor _vendor vendored third_party thirdparty testdata bower_components jspm_packages
    tests __tests__ __mocks__ __fixtures__ __snapshots__""".split()
)
_OUTPUT = frozenset("build dist out target coverage public static assets".split())
_AUXILIARY_NAMES = re.compile(
    r"t|test|testing|specs?|e2e|fixtures|doc|example|samples?|bench|benchmarks?|scripts|playground"
    r"|(?:.*[-_])?(?:docs|examples|tests)(?:[-_].*)?"
)
_CONFIGURATION = re.compile(r"\..*|.*\.(?:config|conf|setup|d)\.\w+")
_FILES_OF_A_LARGE_PACKAGE = 40
_MOST_IN_A_GROUP = 15
"""With more, a folder such as `components` is one module made of many small parts."""


def find_modules(db: Database) -> list[str]:
    """Sorted folders.

    A folder is divided where it only groups others, or holds most of the code in its language. Where a
    folder is what an import names, as in Go, each is a module.
    """
    return sorted(_FolderSurvey(db).modules("", None))


def globs_for(db: Database, folders: list[str]) -> list[str]:
    """Few globs that match these folders and no other with source, so that a new sibling is noticed."""
    survey = _FolderSurvey(db)
    wanted = set(folders)
    globs = []
    left = set(folders)
    # A wildcard in the root would catch tomorrow's `docs` and `tests`.
    for folder in sorted(_all_above(folders) - {""}):
        for wildcard in ("**", "*"):
            pattern = paths.join(glob.escape(folder), wildcard)
            matched = expand(db, pattern)
            holders = survey.own if wildcard == "**" else survey.below
            with_source = {match for match in matched if holders.get(match)}
            is_deep = any(folder not in (match, paths.parent(match)) for match in with_source)
            if with_source <= wanted and len(with_source & left) > 1 and is_deep == (wildcard == "**"):
                globs.append(pattern)
                left -= matched
    return sorted([*globs, *(glob.escape(folder) or "." for folder in left)])


def language_for(db: Database, module: Module) -> Language | None:
    """A folder's own files outweigh those below it, such as the scripts among a Python package's assets."""
    own = [language for path, language in _source_in(db, module.folder) if not _is_tooling(db, path)]
    if marker := _package_marker(db, module.folder):
        return language_of(db, marker)
    if module.language and (not own or any(language.family == module.language.family for language in own)):
        return module.language
    return next((language for language, _ in Counter(own).most_common(1)), None)


def source_paths(db: Database, below: str = "") -> Iterator[tuple[str, Language]]:
    """All source but tests, in any language, whether or not a module reads it."""
    for folder in sorted(inputs.all_folders(db)):
        if paths.is_within(folder, below):
            yield from _source_in(db, folder)


def _source_in(db: Database, folder: str) -> Iterator[tuple[str, Language]]:
    for name, kind in sorted(inputs.listing(db, folder).items()):
        path = paths.join(folder, name)
        language = language_of(db, path) if kind == "file" else None
        if language and language.is_source(path) and not language.is_test(name):
            yield path, language


def _is_tooling(db: Database, path: str) -> bool:
    name = paths.basename(path)
    language = language_of(db, path)
    scripts = language.packaging.build_scripts if language else ()
    is_named_as_tooling = bool(_CONFIGURATION.fullmatch(name)) or name.rpartition(".")[0] in scripts
    return is_named_as_tooling and _is_top(db, paths.parent(path))


def _is_package(db: Database, folder: str) -> bool:
    manifests = {name for language in languages(db).values() for name in language.packaging.manifests}
    return any(inputs.kind(db, paths.join(folder, name)) for name in manifests)


def _package_marker(db: Database, folder: str) -> str | None:
    """The path of the file that makes a folder importable, such as its `__init__.py`."""
    for language in languages(db).values():
        name = language.packaging.package_marker
        if name and inputs.kind(db, paths.join(folder, name)) == "file":
            return paths.join(folder, name)
    return None


def _is_top(db: Database, folder: str) -> bool:
    return not folder or _is_package(db, folder)


def _all_above(folders: Iterable[str]) -> set[str]:
    return {above for folder in folders for above in paths.upwards(folder)}


class _FolderSurvey:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._packaging = {language.family: language.packaging for language in languages(db).values()}
        self.own: dict[str, list[tuple[str, Language]]] = {}
        """The source directly in each folder."""
        self.below: dict[str, set[str]] = {}
        """The language families at or below each folder."""
        for path, language in source_paths(db):
            self.own.setdefault(paths.parent(path), []).append((path, language))
            for folder in paths.upwards(paths.parent(path)):
                self.below.setdefault(folder, set()).add(language.family)
        self._with_code = _all_above(
            folder for folder in self.below if self._own_language(folder) or self._has_contract(folder)
        )
        self._with_a_package = _all_above(folder for folder in self.below if _is_package(db, folder))
        self._imported_by_folder = _all_above(
            folder
            for folder, files in self.own.items()
            if any(language.unit_of(path) != path for path, language in files)
        )
        self._product: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """How many files of each family are at or below each folder, without auxiliary folders."""
        for start, files in self.own.items():
            families = Counter(language.family for path, language in files if not _is_tooling(db, path))
            for folder in paths.upwards(start):
                self._product[folder] += families
                if self._is_auxiliary(folder):
                    break

    def modules(self, folder: str, around: str | None) -> Iterator[str]:
        """`around` is the language family of the nearest module above."""
        children = [child for child in inputs.subfolders(self._db, folder) if child in self._with_code]
        if folder and not self._is_divided(folder, children):
            yield folder
            return
        own = self._own_language(folder)
        if own or self._has_contract(folder):
            yield folder
        around = own.family if own else around
        for child in children:
            if not self._is_auxiliary(child):
                yield from self.modules(child, around)
            elif around in self.below[child]:
                # Left out, its imports would count as those of the module above it.
                yield from self.modules(child, None) if child in self._imported_by_folder else [child]

    def _is_divided(self, folder: str, children: list[str]) -> bool:
        if folder in self._imported_by_folder:
            return bool(children)
        inner = [child for child in children if not self._is_auxiliary(child)]
        if not inner or not self._product[folder]:
            return False
        if not self._with_a_package.isdisjoint(inner):
            return True
        family, count = self._product[folder].most_common(1)[0]
        share = count / max(self._product[""][family], count)
        own = self._own_language(folder)
        if share >= 0.8 or (share > 0.5 and count >= _FILES_OF_A_LARGE_PACKAGE):
            return True
        if _is_package(self._db, folder):
            return not self._packaging[family].manifest_folder_is_imported and not own
        return not own and len(inner) <= _MOST_IN_A_GROUP and not self._is_importable(folder)

    def _own_language(self, folder: str) -> Language | None:
        """The commonest among the files directly in a folder that hold some of the product."""
        code = (language for path, language in self.own.get(folder, ()) if self._is_code(path))
        return next((language for language, _ in Counter(code).most_common(1)), None)

    def _is_code(self, path: str) -> bool:
        if path != _package_marker(self._db, paths.parent(path)):
            return not _is_tooling(self._db, path)
        facts = inputs.facts(self._db, path)
        return bool(facts.definitions or facts.imports)

    def _has_contract(self, folder: str) -> bool:
        return inputs.kind(self._db, contract_path_in(self._db, folder)) == "file"

    def _is_importable(self, folder: str) -> bool:
        return _package_marker(self._db, folder) is not None

    def _holds_only_assets(self, folder: str) -> bool:
        return all(self._packaging[family].is_shipped_as_assets for family in self.below[folder])

    def _is_auxiliary(self, folder: str) -> bool:
        """Tests, examples, assets, copies and build output. Deeper down, `test` or `build` may be product."""
        name = paths.basename(folder)
        above = paths.parent(folder)
        if name.startswith(".") or name in _NEVER_PRODUCT:
            return True
        if folder and self._is_importable(above) and self._holds_only_assets(folder):
            return folder not in self._with_a_package
        if name in _OUTPUT and (_is_top(self._db, above) or self._is_importable(above)):
            return folder not in self._imported_by_folder and not self._is_importable(folder)
        marker = _package_marker(self._db, folder)
        is_a_library = marker is not None and self._is_code(marker)
        return bool(_AUXILIARY_NAMES.fullmatch(name)) and _is_top(self._db, above) and not is_a_library
