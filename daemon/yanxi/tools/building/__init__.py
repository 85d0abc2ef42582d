"""What the tools that create, wire and adopt modules share."""
