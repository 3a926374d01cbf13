"""The CRM: the pipeline by owner, and accounts to search."""

from collections import Counter

from flask import render_template

from workarena_pp.portal.query import where
from workarena_pp.portal.tables.office import CUSTOMER, STATUSES
from workarena_pp.portal.views.common import current
from workarena_pp.portal.views.office import office_pages, search

pages = office_pages("crm")


@pages.get("/pipeline")
def pipeline() -> str:
    store = current().store
    counts = Counter(store.cells("customer", ("owner", "status")))
    sellers = {each.name for each in store.select("colleague", where(team="Sales"))}
    owners = sorted(sellers | {str(owner) for owner, _ in counts})
    return render_template("crm_pipeline.html", owners=owners, statuses=STATUSES, counts=counts)


@pages.get("/accounts")
def accounts() -> str:
    return render_template("crm_accounts.html", results=search("customer"), table=CUSTOMER)
