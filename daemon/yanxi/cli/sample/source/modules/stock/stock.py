"""What is on the shelves."""

from source.modules.catalog.catalog import product

_ON_HAND = {"sencha": 40, "oolong": 12, "teapot": 2}


def reserve(request):
    """Hold goods for an order."""
    sku, quantity = request["sku"], request["quantity"]
    if product(sku) is None:
        return {"error": {"code": "UNKNOWN_SKU", "message": f"we do not sell {sku}"}}
    if _ON_HAND[sku] < quantity:
        return {"error": {"code": "OUT_OF_STOCK", "message": f"only {_ON_HAND[sku]} left"}}
    _ON_HAND[sku] -= quantity
    return {"left": _ON_HAND[sku]}


def release(sku, quantity):
    """Put held goods back."""
    _ON_HAND[sku] += quantity
