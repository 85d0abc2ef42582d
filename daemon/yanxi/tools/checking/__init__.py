"""What the tools and commands that give a verdict share."""
