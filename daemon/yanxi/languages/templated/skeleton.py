"""New source in an added language."""

from yanxi.languages.skeletons import Site, Skeleton
from yanxi.languages.templated.language import Templated
from yanxi.languages.templated.placeholders import render, repeated_part
from yanxi.model import paths


class TemplatedSkeleton(Skeleton):
    language: Templated

    def __init__(self, language: Templated) -> None:
        super().__init__(language)
        self.entry = language.template.default_entry
        self.reserved = frozenset(language.template.handler.reserved)

    def main_source(self, site: Site, name: str, description: str) -> str:
        # The description stays in the contract: not every language ends a comment at the line's end alone.
        return self.source(self.language.template.handler.stub_tmpl, site.folder, name, self.entry)

    def function(self, name: str, is_handler: bool) -> str:
        handler, spelt = self.language.template.handler, self.language.spellings(name)[0]
        text = repeated_part(handler.stub_entries_tmpl) or handler.stub_tmpl
        return render(text, {"Entry": spelt}, [spelt]).strip() + "\n"

    def source(self, text: str, folder: str, name: str, *entries: str) -> str:
        spelt = [self.language.spellings(entry)[0] for entry in entries]
        values = self.language.values(name, paths.join(folder, self.main_filename(name)), spelt[0])
        return render(text, values, spelt).rstrip() + "\n"


def skeleton(language: Templated) -> Skeleton:
    return TemplatedSkeleton(language)
