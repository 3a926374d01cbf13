"""Request handlers, one module for each part of the portal."""
