"""Recognises credentials files by their names, and private keys by their text.

Cards, search and review packets use it so that they never quote a secret.
"""

import re
from collections.abc import Iterator

from yanxi.model import paths

_ALWAYS_CREDENTIALS = re.compile(
    r"""
    \.env\.(?!(.*\.)?(example|sample|template)$).* | \.envrc(\..*)? | \.dev\.vars
    | .*\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|tfvars|tfvars\.json|kubeconfig)
    | .*\.tfstate(\.[\d.]*backup)?
    | [._]netrc | \.(npmrc|pypirc|pgpass|my\.cnf|s3cfg|boto|dockercfg|git-credentials|vault-token)
    | \.?htpasswd | kubeconfig(\.ya?ml)? | id_(rsa|dsa|ecdsa|ed25519)(_sk)?
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Source and documentation use these words too, as in `secrets.py`, so only data files are judged by them.
_DATA_FILE = re.compile(r"\.?[^.]*|.*\.(json|ya?ml|toml|ini|cfg|conf|properties|xml|csv|txt)", re.IGNORECASE)
_CREDENTIALS_DATA = re.compile(
    r"(^|[._-])(secrets?|credentials?|passwords?|service[_-]?account|api[_-]?keys?)($|[._-])"
    r"|^\.?(token|auth)(\.json|\.txt|\.toml)?$",
    re.IGNORECASE,
)
_CREDENTIALS_FOLDERS = frozenset(
    {"secrets", ".secrets", "credentials", ".aws", ".azure", ".docker", ".gnupg", ".kube", ".ssh"}
)

_KEY_HEADER = re.compile(r"BEGIN[ A-Z0-9]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}|PuTTY-User-Key-File-\d:")
# Code that parses keys names the header too, so key material must follow. A signature may cut it short.
_KEY_START = re.compile(r""".{0,300}?[A-Za-z0-9+/]{40}|[\s\\nr"']{0,20}[A-Za-z0-9+/]{16}""", re.DOTALL)
_KEY_END = re.compile(r"-{4,5} ?END|Private-MAC")
_BASE64 = re.compile(r"[A-Za-z0-9+/=]+")
_LONG_BASE64 = re.compile(r"[A-Za-z0-9+/=]{16,}")
_LONGEST_KEY = 20_000


def is_credentials_file(path: str) -> bool:
    folders = paths.parent(path).split("/")
    name = paths.basename(path)
    if _ALWAYS_CREDENTIALS.fullmatch(name):
        return True
    if name in paths.CONTRACT_FILES or name == paths.TEST_CASES_FILE or not _DATA_FILE.fullmatch(name):
        return False
    return bool(_CREDENTIALS_DATA.search(name)) or not _CREDENTIALS_FOLDERS.isdisjoint(folders)


def holds_private_key(text: str) -> bool:
    return next(_key_starts(text), None) is not None


def without_private_keys(text: str) -> str:
    """The text with each key's material replaced by dots. Every line stays where it was."""
    pieces = []
    copied_up_to = 0
    for start in _key_starts(text):
        if start < copied_up_to:
            continue
        footer = _KEY_END.search(text, start, start + _LONGEST_KEY)
        end = footer.start() if footer else start + _LONGEST_KEY
        # Without a footer, ordinary text follows the key at some point, and its short words are kept.
        material = _BASE64 if footer else _LONG_BASE64
        pieces += [text[copied_up_to:start], material.sub("...", text[start:end])]
        copied_up_to = end
    return "".join([*pieces, text[copied_up_to:]])


def _key_starts(text: str) -> Iterator[int]:
    if "PRIVATE KEY" in text or "PuTTY-User-Key" in text:
        for header in _KEY_HEADER.finditer(text):
            if _KEY_START.match(text, header.end()):
                yield header.end()
