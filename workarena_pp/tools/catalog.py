"""The tools of a site: those of its applications, then the knowledge base's and the two that end an episode."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache

from workarena_pp.portal import looks, operations
from workarena_pp.portal.library import Article
from workarena_pp.portal.site import Site
from workarena_pp.portal.state import Portal
from workarena_pp.steps.step import Reply
from workarena_pp.tools import desk, office, service_desk
from workarena_pp.tools.paging import page_parameter, paged
from workarena_pp.tools.tool import Arguments, InvalidCall, Tool, required

ARTICLES_PER_PAGE = 10


def _find_articles(portal: Portal, given: Arguments) -> object:
    found = portal.library.search(given["words"])
    rows, position = paged(len(found), ARTICLES_PER_PAGE, given)
    portal.shows(*(looks.at_search_result(each.number) for each in found[rows]))
    return {**position, "results": [_as_json(each, without=["body"]) for each in found[rows]]}


def _read_article(portal: Portal, given: Arguments) -> object:
    article = operations.open_article(portal, given["number"].strip().upper())
    if article is None:
        raise InvalidCall(f"There is no article with the number {given['number'][:50]!r}.")
    portal.shows(looks.at_article(article.number))
    return _as_json(article)


def _as_json(article: Article, without: Sequence[str] = ()) -> dict[str, object]:
    unsaid = () if article.region else ("version", "region", "superseded")
    return {name: value for name, value in asdict(article).items() if name not in (*without, *unsaid)}


_COMMON = (
    Tool(
        "knowledge_search",
        "Finds the articles and policies of the knowledge base that have any of the words, best first.",
        {"words": required("What to search for."), "page": page_parameter(ARTICLES_PER_PAGE)},
        _find_articles,
    ),
    Tool(
        "knowledge_get",
        "Returns an article. The target of a link in it is another article's number.",
        {"number": required("The article's number, such as KB0012345.")},
        _read_article,
    ),
    Tool(
        "send_msg_to_user",
        "Sends your message to the user, which ends the episode.",
        {"text": required("The message.")},
        lambda portal, given: Reply(given["text"]),
    ),
    Tool(
        "report_infeasible",
        "Reports that the request cannot be carried out, which ends the episode.",
        {"reason": required("Why not.")},
        lambda portal, given: Reply(given["reason"], infeasible=True),
    ),
)


@cache
def tools_of(site: Site) -> dict[str, Tool]:
    own = desk.tools(site) if site.has_desk else office.TOOLS if site.has_office else service_desk.tools(site)
    return {tool.name: tool for tool in (*own, *_COMMON)}


@cache
def schemas_of(site: Site) -> str:
    """The schemas of the site's tools, as JSON."""
    return json.dumps([tool.schema() for tool in tools_of(site).values()])
