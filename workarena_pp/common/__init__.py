"""Small helpers that any package may import, and that import no other package."""
