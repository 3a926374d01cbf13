"""The knowledge base: search, categories and articles."""

from collections import Counter

from flask import Blueprint, abort, render_template, request
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from workarena_pp.portal import looks, operations
from workarena_pp.portal.views.common import current, paging
from workarena_pp.portal.views.links import linked_text

pages = Blueprint("knowledge", __name__)
PAGE_SIZE = 10
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table")


@pages.get("/knowledge")
def search() -> str:
    library = current().library
    text, category = request.args.get("q", "").strip(), request.args.get("category", "")
    categories = Counter(article.category for article in library.articles.values())
    if category and category not in categories:
        abort(404, f'The knowledge base has no category "{category}".')
    found = library.search(text) if text else sorted(library.articles.values(), key=lambda each: each.title)
    found = [article for article in found if category in ("", article.category)]
    page, last_page = paging(len(found), PAGE_SIZE)
    return render_template(
        "knowledge.html",
        search=text,
        category=category,
        categories=sorted(categories.items()),
        total=len(found),
        articles=found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE],
        page=page,
        last_page=last_page,
    )


@pages.get("/knowledge/<number>")
def article(number: str) -> str:
    found = operations.open_article(current(), number)
    if found is None:
        abort(404, f'There is no article "{number}".')
    current().shows(looks.at_article(number))
    return render_template("article.html", article=found, body=_as_html(found.body))


def _as_html(markdown: str) -> Markup:
    tokens = _markdown.parse(markdown)
    for token in tokens:
        # BrowserGym copies each element's `value` into its attribute, which would number every item 0.
        if token.type == "list_item_open" and token.info:
            token.attrSet("value", token.info)
        if current().site.has_desk:
            _link_numbers(token.children or [])
    return Markup(_markdown.renderer.render(tokens, _markdown.options, {}))


def _link_numbers(inline: list[Token]) -> None:
    in_link = False
    for token in inline:
        if token.tag == "a":
            in_link = token.type == "link_open"
        elif token.type == "text" and not in_link:
            token.type, token.content = "html_inline", str(linked_text(token.content))
