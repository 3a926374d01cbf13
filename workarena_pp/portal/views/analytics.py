"""Web analytics: traffic by day, the plot builder and saved plots."""

from datetime import timedelta

from flask import abort, render_template, request
from werkzeug import Response

from workarena_pp.portal import looks
from workarena_pp.portal.addresses import record_path
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.office import traffic
from workarena_pp.portal.schema import InvalidValue
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.portal.tables.office import METRICS, PLOT
from workarena_pp.portal.views.common import Page, current, go_to, record_shown
from workarena_pp.portal.views.office import office_pages

pages = office_pages("analytics")
PLOT_FIELDS = [field for field in PLOT.fields if field.editable]


@pages.get("/traffic")
def daily() -> str:
    given = {
        name: request.args.get(name) or str(TODAY - timedelta(days=days))
        for name, days in (("first_day", 14), ("last_day", 1))
    }
    try:
        period = traffic.period(*given.values())
        (days, whole), error = traffic.traffic(current().store, *period), ""
        current().shows(looks.at_traffic(*period))
    except InvalidValue as invalid:
        days, whole, error = {}, {}, str(invalid)
    fields = [PLOT[name] for name in given]
    return render_template(
        "traffic.html", fields=fields, given=given, error=error, days=days, whole=whole, metrics=METRICS
    )


@pages.route("/new/plot", methods=["GET", "POST"])
def builder() -> Page | Response:
    portal, drawing, errors = current(), None, {}
    values = {field.name: request.form.get(field.name, "") for field in PLOT_FIELDS}
    if request.method == "POST":
        try:
            if "preview" not in request.form:
                return go_to(f"{record_path(traffic.save_plot(portal, values))}?created")
            traffic.check_plot(values)
            drawing = traffic.draw_plot(portal.store, values)
        except InvalidRecord as invalid:
            errors = invalid.errors
    html = render_template(
        "plot_builder.html", fields=PLOT_FIELDS, values=values, errors=errors, drawing=drawing
    )
    return html, 422 if errors else 200


@pages.route("/record/plot/<id>", methods=["GET", "POST"])
def plot(id: str) -> str:
    record = record_shown(PLOT, id)
    if request.method == "POST":
        abort(403, "A saved plot cannot be edited. Delete it and build another.")
    return render_template("plot.html", plot=record, drawing=traffic.draw_plot(current().store, record))
