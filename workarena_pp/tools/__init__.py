"""Tasks by function calls. Nothing here starts or imports a browser."""
