"""The base class of a workspace's background jobs, and the marker that starts one with every workspace."""

from yanxi.workspace.workspace import Workspace


class Service:
    """Each method is called with the workspace locked and no unsaved text in view, so it must be quick.

    A subclass that a file of `workspace/services/` names with `AlwaysOn` starts with every workspace. Any
    other starts the first time that `Workspace.service` is asked for it.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.db = workspace.db

    def feed(self, edited: set[str]) -> None:
        """Set the database's inputs from whatever the loader does not read. It runs before every answer.

        Unsaved text may be in view when `edited` is empty.
        """

    def after_change(self, edited: set[str]) -> None:
        """These files' content has changed. Put real work off with `Workspace.later`."""

    def on_hold(self) -> None:
        """An editor, a writing agent or a command has begun to hold the project."""

    def close(self) -> None:
        """The workspace is closing."""


class AlwaysOn:
    def __init__(self, service: type[Service]) -> None:
        self.service = service
