"""Messages to customers."""

_OUTBOX = []


def send(address, text):
    """Queue a message."""
    _OUTBOX.append((address, text))
