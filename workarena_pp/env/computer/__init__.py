"""The computer-use action set: what such models send, done with a mouse and a keyboard."""
