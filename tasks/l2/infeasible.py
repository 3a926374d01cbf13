"""Infeasible requests: a navigate-and-do errand, in a portal that lacks or bars one thing it needs."""

from functools import partial

from workarena_pp.tasks.l2.errands import ERRANDS
from workarena_pp.tasks.l2.errands.errand import OBSTACLES, build
from workarena_pp.tasks.l2.workflow import Workflow

WORKFLOWS = [
    Workflow(
        f"infeasible-{errand.name}-{obstacle}",
        "infeasible",
        "infeasible",
        errand.policy,
        partial(build, errand, obstacle),
    )
    for errand in ERRANDS
    for obstacle in OBSTACLES
]
