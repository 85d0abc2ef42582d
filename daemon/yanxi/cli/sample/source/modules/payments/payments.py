"""Takes the money. This sample only pretends to."""

_LIMIT_CENTS = 20_000


def charge(request):
    """Charge an amount in cents."""
    if request["cents"] > _LIMIT_CENTS:
        return {"error": {"code": "DECLINED", "message": "over the limit for one payment"}}
    return {"receipt": f"paid-{request['cents']}"}
