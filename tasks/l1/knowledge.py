"""Answer a question from the knowledge base."""

from workarena_pp.knowledge_base.facts import draw_facts
from workarena_pp.steps import Answer, ReadArticle
from workarena_pp.tasks.l1.atomic import Atom, AtomicTask
from workarena_pp.tasks.world import World


def _look_up(world: World) -> Atom:
    fact = world.dice.pick(draw_facts(world.seed))
    question = world.dice.pick(fact.questions)
    lead = world.dice.phrase(
        "Find the answer in the knowledge base.",
        "Look this up in the knowledge base.",
        "Use the knowledge base.",
    )
    reading = ReadArticle(fact.page.title, question, passages=(fact.text,))
    answer = Answer(f"{lead} {question}", (fact.expected,), why=f"By the article, the answer is {fact.text}.")
    return Atom("knowledge", answer, (reading,))


TASKS = (AtomicTask("knowledge-search", "knowledge", _look_up),)
