"""The language server: findings and navigation for editors."""
