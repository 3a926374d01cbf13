"""The web application that agents operate. It knows nothing of tasks."""
