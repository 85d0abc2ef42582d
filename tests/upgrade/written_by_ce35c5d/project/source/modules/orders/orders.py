"""Takes orders."""

from source.modules.stock.stock import reserve


def handler(request: dict) -> dict:
    reserve("pen")
    return {"ok": True}
