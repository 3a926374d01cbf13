"""Reads the actions of computer-use models, and carries them out with the mouse and keyboard."""
