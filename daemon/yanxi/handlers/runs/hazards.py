"""What could give code a side effect that no call shows, as in `(folder / name).unlink()`.

The `side-effect` rule must be sure before it speaks. Made-up input needs the opposite certainty.
"""

from collections.abc import Iterator

from yanxi.engine.database import Database
from yanxi.semantics.links import externals, imports_of, uses
from yanxi.semantics.modules import SourceFile
from yanxi.semantics.targets import Target

# By family of languages, the standard packages that are there to reach outside the process.
_PACKAGES = {
    "python": """
        ctypes dbm fcntl fileinput ftplib http.client http.server imaplib importlib logging.config
        logging.handlers mailbox mmap multiprocessing os pathlib poplib pty runpy shelve shutil signal smtplib
        socket socketserver sqlite3 ssl subprocess syslog tarfile tempfile urllib.request venv webbrowser
        winreg xmlrpc zipfile""",
    "typescript": """
        child_process cluster dgram dns fs http http2 https module net sqlite tls vm worker_threads""",
    "go": """
        C crypto.tls database.sql io.ioutil log.syslog net.http net.rpc net.smtp os plugin syscall""",
}
_RUNS_UNREAD_CODE = {"__import__", "eval", "exec", "Function", "process.getBuiltinModule"}


def hazards_in(db: Database, file: SourceFile) -> Iterator[str]:
    packages = _PACKAGES.get(file.language.family, "").split()
    for item, link in imports_of(db, file.path):
        name = f"{link.location.unit}.{item.name}.".replace("/", ".")
        is_standard = link.location.kind == "standard" and not item.type_only
        if is_standard and any(name.startswith(f"{package}.") for package in packages):
            yield f"{file.path}:{item.span.line} imports `{item.source}`, which can have side effects"
    # A function that is only named here, as in `save = open`, may be called under its other name.
    named: dict[Target, str] = {
        target: target.name
        for target in externals(db, file.path)
        if target.name in _RUNS_UNREAD_CODE or file.language.effect(target.name)
    }
    for use in uses(db, file.path, set(named)):
        yield f"{file.path}:{use.span.line} uses `{named[use.target]}`, which can have side effects"
