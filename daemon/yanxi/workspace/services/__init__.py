"""The jobs that go on beside every workspace."""
