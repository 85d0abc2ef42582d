"""One thing to index, described so that a child process can read it."""

import os
from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

from yanxi.knowledge.search import passages
from yanxi.knowledge.search.passages import Passage
from yanxi.languages.language import Language
from yanxi.model import paths
from yanxi.model.facts import Definition
from yanxi.workspace.extraction import Job, text_of
from yanxi.workspace.reading import Content, as_document, read_file


class Source(NamedTuple):
    path: str
    """From the root; absolute for a file of global memory."""
    is_knowledge: bool = False
    language: Language | None = None
    definitions: tuple[Definition, ...] = ()
    digest: str = ""
    """That of the bytes in which the definitions were found."""
    given: tuple[Passage, ...] = ()
    """The passages of a card, which has no file to read."""

    def read(self, root: str) -> Content:
        return Content(ascii(self.given).encode()) if self.given else read_file(os.path.join(root, self.path))

    def version(self, content: Content) -> bytes:
        return blake2b(self.digest.encode() + content.data, digest_size=16).digest()

    def passages(self, content: Content) -> Iterable[Passage]:
        if self.given:
            return self.given
        text = text_of(Job(self.language, "", content.data)) if self.language else None
        if isinstance(text, str):
            return passages.of_source(text, self.definitions)
        if b"\0" in content.data:
            return ()
        is_memory = self.is_knowledge or paths.parent(self.path) == paths.MEMORY_FOLDER
        return passages.of_text(self.path, as_document(content).text, is_memory)
