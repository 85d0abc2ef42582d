"""TypeScript and JavaScript, which read each other's files."""
