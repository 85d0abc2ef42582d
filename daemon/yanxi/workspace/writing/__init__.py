"""Every write to a project, and recovery from one that was interrupted."""
