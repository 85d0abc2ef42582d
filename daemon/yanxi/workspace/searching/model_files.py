"""Where the embedding model is kept. Run as a module, it downloads the model."""

import os
import subprocess
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from yanxi.model.errors import UserError
from yanxi.workspace.home.locations import home, own_python, private_folder

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WEIGHTS_FILE = "model.safetensors"

_FILES = ("config.json", "tokenizer.json", WEIGHTS_FILE)
_PACKAGES = ("huggingface_hub", "numpy", "safetensors", "tokenizers")
_INSTALL = "reinstall Yanxi with its extra, as `pip install '.[embeddings]'` does in a clone"
_DOWNLOAD = "run `yanxi download-model` (480 MB, once)"


def model_folder() -> Path:
    return Path(home(), "models", MODEL.partition("/")[2])


def is_downloaded() -> bool:
    return all((model_folder() / name).is_file() for name in _FILES)


def require_model() -> None:
    if not (_has_extra() and is_downloaded()):
        steps = [(_INSTALL, _has_extra()), (_DOWNLOAD, is_downloaded())]
        todo = ", then ".join(step + " (done)" * is_done for step, is_done in steps)
        raise UserError(f"`vector` and `hybrid` need an embedding model: {todo}. `bm25` needs neither")


def download(environment: Mapping[str, str]) -> None:
    """The caller's environment may name a mirror, a proxy or certificates that the daemon's does not."""
    if not _has_extra():
        raise UserError(f"the model needs more packages: {_INSTALL}")
    private_folder("models")
    command, own = own_python("yanxi.workspace.searching.model_files")
    settings = {name: value for name, value in environment.items() if name != "PYTHONPATH"}
    settings |= {name: own[name] for name in ("YANXI_HOME", "PYTHONPATH") if name in own}
    settings |= {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    done = subprocess.run(command, env=settings, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise UserError(f"{MODEL} could not be downloaded: {cause}")


def _has_extra() -> bool:
    return all(map(find_spec, _PACKAGES))


def _fetch() -> None:
    from huggingface_hub import hf_hub_download

    try:
        for name in _FILES:
            hf_hub_download(MODEL, name, local_dir=os.fspath(model_folder()))
    except Exception as error:
        sys.exit(" ".join(str(error).split()))


if __name__ == "__main__":
    _fetch()
