import pytest

from workarena_pp.answers import problem_with
from workarena_pp.episodes.episode import build_episode
from workarena_pp.knowledge_base.facts import draw_facts, general_pages
from workarena_pp.knowledge_base.pages import load_page
from workarena_pp.portal.views.knowledge import PAGE_SIZE


def test_each_question_finds_the_article_that_answers_it():
    library = build_episode("L1-knowledge-search", 3).portal.library
    assert len(general_pages()) >= 100
    for fact in draw_facts(3):
        for question in fact.questions:
            bodies = {article.title: article.body for article in library.search(question)[:PAGE_SIZE]}
            assert fact.text in bodies.get(fact.page.title, ""), question


@pytest.mark.parametrize("seed", range(3))
def test_each_fact_is_accepted_as_printed_and_no_question_answers_itself(seed):
    for fact in draw_facts(seed):
        for question in fact.questions:
            for message in (f"Answer: {fact.text}", f"{question} {fact.text}"):
                assert problem_with(message, question, [fact.expected]) is None, message
            assert problem_with(question, question, [fact.expected]), question


def test_every_fact_varies_with_the_seed():
    for drawn in zip(*(draw_facts(seed) for seed in range(20)), strict=True):
        assert len({fact.text for fact in drawn}) > 3, drawn[0].page.name


def test_a_page_saved_on_windows_reads_the_same_and_a_bare_one_is_refused(tmp_path):
    (path := tmp_path / "a.md").write_bytes(
        b"\xef\xbb\xbf---\r\ntitle: A\r\ncategory: B\r\nsummary: C\r\n---\r\n{{ x }}!"
    )
    assert (load_page(path).title, load_page(path).render({"x": 1})) == ("A", "1!")
    (path := tmp_path / "b.md").write_text("---\ntitle: A\n---\nText")
    with pytest.raises(ValueError, match="gives category, summary"):
        load_page(path)
