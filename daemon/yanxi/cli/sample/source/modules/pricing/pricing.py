"""What a basket costs."""

from source.modules.catalog.catalog import product

_TAX_PERCENT = 7
_BULK_FROM = 5
_BULK_DISCOUNT_PERCENT = 10


def total(sku, quantity):
    """The price in cents, tax included."""
    cents = product(sku)["cents"] * quantity
    if quantity >= _BULK_FROM:
        cents -= cents * _BULK_DISCOUNT_PERCENT // 100
    return cents + cents * _TAX_PERCENT // 100
