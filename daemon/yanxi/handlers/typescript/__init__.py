"""Handler support for TypeScript and JavaScript."""
