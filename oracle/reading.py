"""What an episode must have shown for a reading intent to count as done."""

from collections.abc import Mapping
from dataclasses import replace

from workarena_pp.oracle.repairs import ReadHistory
from workarena_pp.oracle.screen import OracleError
from workarena_pp.portal import activity, looks
from workarena_pp.portal.addresses import record_path
from workarena_pp.portal.library import Article
from workarena_pp.portal.looks import Look
from workarena_pp.portal.office.finder import find
from workarena_pp.portal.query import where
from workarena_pp.portal.schema import InvalidValue, Record
from workarena_pp.portal.skins import DEFAULT
from workarena_pp.portal.state import Portal
from workarena_pp.steps import ReadArticle, ReadChart, desk, files, intents
from workarena_pp.steps.ledger import ReadRegister
from workarena_pp.steps.live import ReadNews
from workarena_pp.steps.office import ReadTraffic
from workarena_pp.tasks.desk.actions import OWN_PAGES


def article_of(portal: Portal, step: ReadArticle) -> Article:
    wanted = (step.title, step.region, False)
    for each in portal.library.articles.values():
        if (each.title, each.region, each.superseded) == wanted:
            return each
    raise OracleError(f'There is no current article "{step.title}" for {step.region}.')


def looks_for(task: object, portal: Portal, *, has_tabs: bool, written: Mapping[str, int]) -> list[Look]:
    """The looks that carry the intent out. A list counts only if shown after its table's `written` writes."""
    match task:
        case intents.Open(record, names):
            tabs = (
                record.table[name].tab for name in names if has_tabs and record.table.name not in OWN_PAGES
            )
            return [looks.at_record(record), *(looks.at_tab(record_path(record), tab) for tab in tabs if tab)]
        case intents.ShowList(table, query, records, columns) | desk.Browse(table, query, records, columns):
            shown = looks.at_columns(table, query, [table.key.name, *(columns if records else ())])
            rows = looks.EVERY_ROW if isinstance(task, desk.Browse) else (1 << DEFAULT.rows_per_page) - 1
            return [replace(each, rows=rows, since=written.get(table.name, 0)) for each in shown]
        case intents.Find(name, criteria, records):
            found, wanted = find(portal.store, name, criteria), {each.id for each in records}
            last = max((at for at, id in enumerate(found) if id in wanted), default=0)
            return [replace(looks.at_search(name, criteria).first(last + 1), since=written.get(name, 0))]
        case ReadHistory():
            # The clock is frozen, so this episode's entries are those with the newest time.
            times = [each.time for each in activity.stream(portal, task.record)]
            added = times.count(times[0]) if times else 1
            return [replace(looks.at_activity(task.record).first(added), since=task.since)]
        case ReadNews():
            return [replace(looks.at_activity(task.record), since=max(written.values(), default=0))]
        case desk.ReadActivity():
            return [looks.at_activity(task.record)]
        case desk.ReadAttachment():
            return [looks.at_attachment(task.record, task.name)]
        case files.ReadMailedFile():
            return [looks.at_attachment(task.message, files.attached(task.message).name).first(1)]
        case desk.ReadHandbook():
            return [looks.at_article(task.number)]
        case ReadArticle():
            return [looks.at_article(article_of(portal, task).number)]
        case ReadChart():
            return [looks.at_chart(task.chart.title)]
        case ReadTraffic():
            return [looks.at_traffic(task.first, task.last, metric) for metric in task.totals]
        case ReadRegister():
            return [
                looks.at_record(each)
                for each in portal.store.select("ledger_account", where(name=task.account))
            ]
    raise OracleError(f"The oracle does not know what {type(task).__name__} looks at.")


def was_shown(task: object, portal: Portal) -> bool:
    """Whether the episode has shown at any time what the intent looks at."""
    return all(map(portal.looks.has, looks_for(task, portal, has_tabs=False, written={})))


def is_gone(task: object, portal: Portal) -> bool:
    """Whether work that was done out of turn has removed what the intent was to show."""
    if isinstance(task, intents.ShowList | desk.Browse):
        ids = {each.id for each in task.records if not portal.store.was_written(*each.table_and_id)}
        try:
            return portal.store.matching(task.table.name, task.query, ids) != ids
        except InvalidValue:
            return True
    record = getattr(task, "record", getattr(task, "message", None))
    return isinstance(record, Record) and not portal.store.has(*record.table_and_id)
