"""The service catalog: browsing, ordering and canceling."""

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from workarena_pp.portal import catalog, operations
from workarena_pp.portal.addresses import slug
from workarena_pp.portal.query import Query, where
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.portal.tables.inventory import CATALOG_CATEGORIES, CATALOG_ITEM, REQUEST
from workarena_pp.portal.views.common import Page, current, go_to, record_at
from workarena_pp.portal.views.forms import posted

pages = Blueprint("catalog", __name__)


@pages.get("/catalog")
def home() -> str:
    store, search = current().store, " ".join(request.args.get("q", "").split())
    if search:
        items = store.select("catalog_item", Query(search=search))
        return render_template("catalog_items.html", title="Search results", items=items, search=search)
    counts = {name: store.count("catalog_item", where(category=name)) for name in CATALOG_CATEGORIES}
    return render_template("catalog.html", counts=counts)


@pages.get("/catalog/category/<name>")
def category(name: str) -> str:
    title = next((each for each in CATALOG_CATEGORIES if slug(each) == name), None)
    if title is None:
        abort(404, f'The catalog has no category "{name}".')
    items = current().store.select("catalog_item", where(category=title))
    return render_template("catalog_items.html", title=title, items=items)


@pages.route("/catalog/item/<id>", methods=["GET", "POST"])
def item(id: str) -> Page | Response:
    portal, product = current(), record_at(CATALOG_ITEM, id)
    fields = operations.order_fields(portal, product)
    values = {each.name: each.show(each.initial) for each in fields} | {"requested_for": portal.user_name}
    errors: dict[str, str] = {}
    if request.method == "POST":
        typed = posted(each for each in fields if portal.mark(product.name, each.name) is None)
        try:
            return go_to(f"catalog/order/{operations.order(portal, product, typed).id}")
        except InvalidRecord as invalid:
            values, errors = values | typed, invalid.errors
    html = render_template(
        "catalog_item.html",
        item=product,
        options=[each for each in catalog.options_of(product.name) if each.field in fields],
        delivery=[each for each in catalog.DELIVERY_FIELDS if each in fields],
        values=values,
        errors=errors,
    )
    return html, 422 if errors else 200


@pages.route("/catalog/order/<id>", methods=["GET", "POST"])
def order(id: str) -> str | Response:
    portal, placed = current(), record_at(REQUEST, id)
    if request.method == "POST":
        operations.update(portal, placed, {"state": "Canceled"})
        return go_to(f"catalog/order/{placed.id}")
    return render_template(
        "catalog_order.html", order=placed, fields=[each for each in REQUEST.fields if not each.tab]
    )
