"""Background jobs of a workspace, such as writing cards and syncing contracts. See `service.py`."""
