"""What the tools that create, wire or adopt one module share. A whole repository is `adoption/`."""
