import argparse

from yanxi.cli.command import command
from yanxi.server.session import Session
from yanxi.workspace.searching import model


@command(formats=(), repeatable=True)
def download_model(session: Session, options: argparse.Namespace) -> int:
    """Download the embedding model that `search --mode vector` and `hybrid` use."""
    if not model.is_downloaded():
        session.progress(f"Downloading {model.MODEL} (480 MB)")
        model.download(session.client.environment)
    model.require_model()
    session.print(f"{model.MODEL} is in {model.model_folder()}.")
    return 0
