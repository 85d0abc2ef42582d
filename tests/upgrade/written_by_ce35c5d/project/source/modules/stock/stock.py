"""Counts what is on the shelves."""


def handler(request: dict) -> dict:
    return {"ok": True}


def reserve(sku):
    """Sets one item aside."""
    return sku
