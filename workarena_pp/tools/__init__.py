"""The office suite by function calls. Nothing here starts or imports a browser."""
