"""The products on sale."""

_PRODUCTS = {
    "sencha": {"name": "Sencha, 100 g", "cents": 950},
    "oolong": {"name": "Tieguanyin oolong, 100 g", "cents": 1400},
    "teapot": {"name": "Clay teapot", "cents": 3800},
}


def product(sku):
    """The product with this SKU, or None."""
    return _PRODUCTS.get(sku)
