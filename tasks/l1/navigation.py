"""Open a module; impersonate a person."""

from workarena_pp.portal.menu import MODULES
from workarena_pp.steps import Impersonate, OpenModule
from workarena_pp.tasks.l1.atomic import Atom, AtomicTask
from workarena_pp.tasks.world import World


def _open_module(world: World) -> Atom:
    return Atom("home", OpenModule(world.dice.pick([module for module in MODULES if module.page != "home"])))


def _impersonate(world: World) -> Atom:
    return Atom("home", Impersonate(world.colleagues(1)[0]))


TASKS = (AtomicTask("open-module", "menu", _open_module), AtomicTask("impersonate", "menu", _impersonate))
