"""Navigate and do: carry values from the request and the policy to a form, an order or a list."""

from functools import partial

from workarena_pp.tasks.l2.errands import ERRANDS
from workarena_pp.tasks.l2.errands.errand import build
from workarena_pp.tasks.l2.workflow import Workflow

WORKFLOWS = [
    Workflow(
        f"navigate-{errand.name}", "navigate-and-do", "memory", errand.policy, partial(build, errand, None)
    )
    for errand in ERRANDS
]
