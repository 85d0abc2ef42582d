"""The Yanxi home and the records kept in it. The thin clients import this package, so it imports nothing."""
