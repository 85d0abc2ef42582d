"""Feeds the graph from disk: listings, then documents, then the source that those call for."""

import itertools
import os
from collections.abc import Callable, Iterable

from yanxi.engine.database import Database
from yanxi.handlers.schema_files import referenced_documents
from yanxi.model import paths
from yanxi.model.facts import Facts
from yanxi.semantics import inputs
from yanxi.semantics.documents import is_document
from yanxi.semantics.modules import read_files, source_file
from yanxi.workspace.loading import extraction, fact_cache
from yanxi.workspace.loading.editing import RecentSources, sources_to_cache
from yanxi.workspace.loading.extraction import Job
from yanxi.workspace.loading.hard_links import HardLinks
from yanxi.workspace.loading.packing import packed, unpacked
from yanxi.workspace.loading.reading import Content, Stamp, as_document, is_unchanged, read_file
from yanxi.workspace.loading.tree import Tree
from yanxi.workspace.watching.change_batches import Batch
from yanxi.workspace.watching.watcher import Watcher

Progress = Callable[[int, int], None]
"""Told how many files are done, of how many."""

_FEWEST_FILES_FOR_THE_CACHE = 4


class Loader:
    def __init__(self, root: str, db: Database, watcher: Watcher, progress: Progress) -> None:
        self.tree = Tree(root, db, watcher)
        self.hard_links = HardLinks(root)
        self.recent = RecentSources(db)
        self.files_read = 0
        self.files_parsed = 0
        self.on_touched: list[Callable[[set[str]], None]] = []
        """Told which files may have changed, whether or not the graph reads them."""
        self._root = root
        self._db = db
        self._progress = progress
        self._wanted = read_files.follow(db)
        self._stamps: dict[str, Stamp | None] = {}
        self._documents: set[str] = set()
        self._referenced: frozenset[str] = frozenset()
        self._excluded: list[str] = []
        self._uncached: dict[str, tuple[str, Job, Facts]] = {}
        self._already_read: dict[str, Content] = {}

    def is_loaded(self, path: str) -> bool:
        return path in self._stamps or (path == paths.CONFIG_PATH and self.tree.kind(path) == "file")

    def update(self, changed: Batch) -> set[str]:
        """Take in what is now at some paths; "" is everything. Gives the files whose content changed."""
        # Content that was read early counts only for a known file whose folders have stayed as they were.
        self._already_read = {
            path: content
            for path, content in changed.items()
            if content
            and self.tree.kind(path) == "file"
            and not any(folder in changed for folder in paths.upwards(paths.parent(path)))
        }
        try:
            return self._update(set(changed))
        except BaseException:
            # A file may have been stamped and not taken in, so no stamp can vouch for its file.
            self._stamps = dict.fromkeys(self._stamps)
            raise
        finally:
            self._already_read = {}

    def follow_graph(self, touched: Iterable[str] = ()) -> set[str]:
        """Load what the contracts and settings now call for, and drop what they no longer do."""
        edited: set[str] = set()
        while (referenced := referenced_documents.groups(self._db)) != self._referenced:
            differing, self._referenced = referenced ^ self._referenced, referenced
            edited |= self._load_documents(differing)
        edited |= self._load_documents(self._referenced.intersection(touched))
        return edited | self._load_sources(self._wanted.take().union(touched))

    def flush_cache(self) -> None:
        """Single saves reach the cache only now, so that they never wait for it."""
        saved, self._uncached = self._uncached.values(), {}
        if saved:
            sources = sources_to_cache({key: job for key, job, _ in saved})
            fact_cache.store({key: packed(facts) for key, _, facts in saved} | sources)

    def _update(self, named: set[str]) -> set[str]:
        edited = self._update_settings(named)
        touched = self.tree.update(named - self._already_read.keys() | self.tree.links).union(
            self._already_read
        )
        # An event for the file itself is proof enough; a scan of its folder asks the file's times.
        touched = {
            p
            for p in touched
            if p in named or self.tree.kind(p) != "file" or not is_unchanged(self._at(p), self._stamps.get(p))
        }
        for listener in self.on_touched:
            listener(touched)
        edited |= self._load_documents(p for p in touched if p in self._documents or is_document(p))
        return edited | self.follow_graph(touched)

    def _update_settings(self, named: set[str]) -> set[str]:
        """`exclude` decides what is listed, so the settings are read first. Widens `named` if it changed."""
        if named.isdisjoint(("", paths.SETTINGS_FOLDER, paths.CONFIG_PATH)):
            return set()
        exists = paths.CONFIG_PATH in self._already_read or os.path.isfile(self._at(paths.CONFIG_PATH))
        document = as_document(self._read(paths.CONFIG_PATH)) if exists else None
        changed = inputs.document.set(self._db, paths.CONFIG_PATH, document)
        if (excluded := inputs.config(self._db).exclude) != self._excluded:
            self._excluded = excluded
            self.tree.ignoring.exclude(excluded)
            named.add("")
        return {paths.CONFIG_PATH} if changed else set()

    def _load_documents(self, candidates: Iterable[str]) -> set[str]:
        edited = set()
        for path in set(candidates) - {paths.CONFIG_PATH}:
            document = None
            if self.tree.kind(path) == "file" and (is_document(path) or path in self._referenced):
                content = self._read(path)
                document, self._stamps[path] = as_document(content), content.stamp
                self._documents.add(path)
                self.files_read += 1
            else:
                self._documents.discard(path)
                self._stamps.pop(path, None)
            if inputs.document.set(self._db, path, document):
                edited.add(path)
        return edited

    def _load_sources(self, candidates: set[str]) -> set[str]:
        db, wanted = self._db, read_files.groups(self._db)
        jobs: dict[str, tuple[str, Job]] = {}
        edited = set()
        # All reads come before any write, since each write makes the next read settle the graph again.
        files = {path: source_file(db, path) if path in wanted else None for path in candidates}
        for path, file in files.items():
            if file is None:
                if inputs.source.set(db, path, None) | inputs.digest.set(db, path, ""):
                    edited.add(path)
                    self._stamps.pop(path, None)
                continue
            content = self._read(path)
            self.files_read += 1
            self._stamps[path] = content.stamp
            job = Job(file.language, paths.extension(path), content.data)
            key = job.key(content.problem)
            if key != inputs.digest(db, path):
                edited.add(path)
                if content.problem:
                    inputs.source.set(db, path, extraction.unread(content.problem))
                    inputs.digest.set(db, path, key)
                else:
                    jobs[path] = key, job
        if len(jobs) >= _FEWEST_FILES_FOR_THE_CACHE:
            self._load_many(jobs)
        else:
            for path, (key, job) in jobs.items():
                text = extraction.text_of(job)
                facts = self.recent.facts(path, job.language, text) if isinstance(text, str) else text
                inputs.source.set(db, path, facts)
                self.files_parsed += 1
                self._uncached[path] = key, job, facts
        for path, (key, _) in jobs.items():
            inputs.digest.set(db, path, key)
        return edited

    def _load_many(self, jobs: dict[str, tuple[str, Job]]) -> None:
        by_key = dict(jobs.values())
        encoded = fact_cache.load(by_key)
        missed = {key: job for key, job in by_key.items() if key not in encoded}
        self.files_parsed += len(missed)
        if sum(len(job.content) for job in missed.values()) < extraction.BYTES_WORTH_A_PROCESS:
            made = [packed(extraction.extract(job)) for job in missed.values()]
        else:
            done = itertools.count(len(encoded) + 1)
            made = extraction.extract_many(
                list(missed.values()), lambda: self._progress(next(done), len(by_key))
            )
            self._progress(len(by_key), len(by_key))
        fresh = dict(zip(missed, made, strict=True))
        if fresh:
            fact_cache.store(fresh | sources_to_cache(missed))
        encoded |= fresh
        for path, (key, _) in jobs.items():
            inputs.source.set(self._db, path, unpacked(encoded[key]))

    def _read(self, path: str) -> Content:
        content = self._already_read.get(path) or read_file(self._at(path))
        self.hard_links.note(path, content)
        return content

    def _at(self, path: str) -> str:
        return os.path.join(self._root, path)
