"""From a basket to a paid order."""

from source.modules.mailer.mailer import send
from source.modules.payments.payments import charge
from source.modules.pricing.pricing import total
from source.modules.stock.stock import release, reserve


def place(request):
    """Place an order."""
    sku, quantity = request["sku"], request["quantity"]
    held = reserve({"sku": sku, "quantity": quantity})
    if "error" in held:
        return held
    cents = total(sku, quantity)
    paid = charge({"cents": cents})
    if "error" in paid:
        release(sku, quantity)
        return paid
    send(request["email"], f"Thank you. Your receipt is {paid['receipt']}.")
    return {"cents": cents, "receipt": paid["receipt"]}
