"""The aliases of SvelteKit and Nuxt. Each writes them to a configuration that git ignores."""

from yanxi.languages.language import Files
from yanxi.model import paths

_NUXT_RUNTIME = ("#app", "#imports", "#components", "#build", "#vue-router", "#internal")


def framework_aliases(files: Files, config: str) -> dict[str, tuple[str, ...]]:
    """The defaults, for a `tsconfig.json` that refers to such a configuration."""
    text, home = files.text(config) or "", paths.parent(config)
    folders: dict[str, str] = {}
    if ".svelte-kit/tsconfig" in text:
        folders = {"$lib": paths.join(home, "src/lib")}
    elif ".nuxt/tsconfig" in text:
        folders = dict.fromkeys(("~", "@"), _nuxt_source_folder(files, home))
        folders |= dict.fromkeys(("~~", "@@"), home)
        folders |= {f"#{name}": paths.join(home, name) for name in ("shared", "server")}
        folders |= dict.fromkeys(_NUXT_RUNTIME, "node_modules/nuxt")
    aliases: dict[str, tuple[str, ...]] = {}
    for alias, folder in folders.items():
        aliases[alias] = (folder,)
        aliases[f"{alias}/*"] = (paths.join(folder, "*"),)
    return aliases


def _nuxt_source_folder(files: Files, home: str) -> str:
    """`srcDir` is set in code, so the folder is recognised by what it holds."""
    for folder in (paths.join(home, "app"), paths.join(home, "src")):
        if any(files.kind(paths.join(folder, name)) for name in ("app.vue", "pages", "components")):
            return folder
    return home
