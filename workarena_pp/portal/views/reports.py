"""Reports and dashboards."""

from flask import Blueprint, abort, render_template

from workarena_pp.portal import looks
from workarena_pp.portal.addresses import slug
from workarena_pp.portal.charts import DASHBOARDS, chart_of, on_dashboard
from workarena_pp.portal.drawing import draw
from workarena_pp.portal.tables.inventory import REPORT
from workarena_pp.portal.views.common import current, record_at

pages = Blueprint("reports", __name__)


@pages.get("/record/report/<id>")
def report(id: str) -> str:
    record = record_at(REPORT, id)
    current().shows(looks.at_chart(record.name))
    return render_template(
        "report.html", report=record, drawing=draw(chart_of(current().store, record), 640, 340)
    )


@pages.get("/dashboard/<name>")
def dashboard(name: str) -> str:
    title = next((each for each in DASHBOARDS if slug(each) == name), None)
    if title is None:
        abort(404, f'There is no dashboard "{name}".')
    drawings = [draw(chart, 470, 215) for chart in on_dashboard(current().store, name)]
    current().shows(*(looks.at_chart(each.chart.title) for each in drawings))
    return render_template("dashboard.html", title=title, drawings=drawings)
