"""Checking that the jobs of one queue can be done in any order. Each check raises `Redraw`."""

from collections.abc import Iterable, Mapping, Sequence

from workarena_pp.portal.query import EVERYTHING, Query
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.steps import Delete, Update
from workarena_pp.steps.step import perform
from workarena_pp.tasks.desk.jobs import StagedJob
from workarena_pp.tasks.drawing import Redraw

Lists = Mapping[tuple[str, Query], set[int]]
"""The records in each list, by its table and query."""


def lists_of(job: StagedJob) -> Lists:
    return {
        key: {record.id for record in records}
        for way in job.right_ways
        for work in way
        for key, records in work.reader.queries.items()
        # A waiver concerns one job's person, and no step writes one.
        if key != ("waiver", EVERYTHING)
    }


def check_writes(portal: Portal, job: StagedJob, earlier: Lists) -> None:
    """Checks that the job writes only its own records, that the portal accepts that, and no shared list changes."""
    store, shared = portal.store, lists_of(job).keys() & earlier.keys()
    for writes in job.write_sequences:
        if any(
            (step.record.table.name, step.record.name) not in job.cast
            for step in writes
            if isinstance(step, Update | Delete)
        ):
            raise Redraw("It changes a record that other tickets may read.")
        with store.rehearsal():
            done = store.writes
            try:
                perform(writes, portal)
            except InvalidRecord as refusal:
                raise Redraw(str(refusal)) from None
            touched = _by_table([*store.written_since(done), *job.records])
            for table, query in shared:
                ids = touched.get(table, set())
                if ids and store.matching(table, query, ids) != earlier[table, query] & ids:
                    raise Redraw("It adds to a list that an earlier ticket reads.")


def check_independence(portal: Portal, jobs: Sequence[StagedJob]) -> None:
    """Checks that no job's rows or writes show in a list that another job reads, whichever is done first."""
    store, ways = portal.store, {job: job.write_sequences for job in jobs}
    lists = {(job, *key): ids for job in jobs for key, ids in lists_of(job).items()}
    for number in range(max(map(len, ways.values()), default=0)):
        writers: dict[tuple[str, int], StagedJob] = {}
        with store.rehearsal():
            for job in jobs:
                done = store.writes
                perform(ways[job][number % len(ways[job])], portal)
                writers |= dict.fromkeys(store.written_since(done), job)
                writers |= {each: job for each in job.records if each[0] != "user"}
            # No other row can have entered or left a list.
            touched = _by_table([*writers, *(each for job in jobs for each in job.records)])
            shown = {
                (table, query): store.matching(table, query, touched[table])
                for table, query in {key[1:] for key in lists}
                if table in touched
            }
        for (job, table, query), seen in lists.items():
            now, before = shown.get((table, query), set()), seen & touched.get(table, set())
            if any(writers.get((table, id), job) is not job for id in now | before) or (
                table == "user" and now != before
            ):
                raise Redraw("Two jobs depend on each other.")


def _by_table(records: Iterable[tuple[str, int]]) -> dict[str, set[int]]:
    found: dict[str, set[int]] = {}
    for table, id in records:
        found.setdefault(table, set()).add(id)
    return found
