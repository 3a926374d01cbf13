"""An agent of a user's own, for the runner's tests."""


class Batcher:
    """Sends OpenAI's objects: a batch, something malformed, and its last message."""

    def __init__(self):
        click = {"type": "click", "button": "left", "x": 100, "y": 76}
        self.actions = [
            {"type": "computer_call", "actions": [click, {"type": "type", "text": "inc"}, {"type": "wait"}]},
            {"type": "click", "x": 5000, "y": 0},
            {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]},
        ]

    def get_action(self, obs):
        return self.actions.pop(0), {"think": f"{obs['steps_left']} steps are left."}
