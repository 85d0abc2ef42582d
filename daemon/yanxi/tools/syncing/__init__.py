"""The steps of `module_sync`."""
