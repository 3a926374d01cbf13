"""Plays a shift batch by batch, and holds the verdict and the steps against what the handbook calls for."""

from contextlib import closing
from random import Random

from workarena_pp.episodes.episode import Episode
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.steps.step import Reply

from .comparing import Batch
from .pages import Rec, Unclear
from .playing import Play


class Shift:
    """`mistakes` is the share of tickets to get wrong on purpose, so that later batches arrive on other rows."""

    def __init__(self, instance, themes, mistakes=0.0):
        self.instance, self.themes, self.mistakes = instance, themes, mistakes
        self.random = Random(instance.seed)
        self.lessons, self.spoiled, self.excused = {}, set(), set()
        """By ticket, what its play has shown; the tickets that were got wrong; those that compete with them."""

    def faults(self):
        """A sentence for each disagreement, and for each ticket that the handbook leaves in doubt."""
        notices, is_sound = None, True
        with closing(Episode(self.instance)) as episode:
            while True:
                with closing(Batch(episode, self.themes)) as batch:
                    if not batch.queue:
                        break
                    earlier, notices = notices, _notices(batch.pages)
                    yield from _broken_promises(earlier or notices, notices)
                    for fault in [*self._play(batch, episode.portal)] or batch.faults():
                        is_sound = False
                        yield fault
            if is_sound:
                yield from self._verdict_faults(episode)

    def _play(self, batch, portal):
        try:
            served = self.random.choice(list(batch.allocations(batch.queue)))
        except Unclear as error:
            served = ()
            yield f"{', '.join(batch.queue)}: unclear: {error}"
        for number in self.random.sample(batch.queue, len(batch.queue)):
            play = Play(
                batch, portal, number, is_served=number in served, in_place=self.random.random() < 0.5
            )
            try:
                resolution = self._work(play)
            except (Unclear, InvalidRecord) as error:
                resolution = "Fulfilled"
                yield f"{number}: unclear: {error}"
            self.lessons[number] = batch.lessons[number] = play.lesson
            if not play.lesson.is_taken:
                play.hands.update(play.rec, {"state": "Closed", "resolution": resolution})

    def _work(self, play):
        """The Resolution to close the ticket with."""
        if self.random.random() >= self.mistakes:
            return play.work()[1]
        # The right work is rehearsed, since the steps can only be checked by what it brings to light.
        with play.hands.portal.rehearsal():
            _, resolution = play.work()
        play.hands.made.clear()
        self.spoiled.add(play.rec.name)
        self.excused |= {
            each for job in play.batch.jobs if play.rec.name in job.numbers for each in job.numbers
        }
        if self.random.random() < 0.5:
            self._spoil_requester(play)
        return "Declined - not entitled" if resolution == "Fulfilled" else "Fulfilled"

    def _spoil_requester(self, play):
        requester = Rec("user", play.requester)
        # Anyone else may be a manager whom other tickets of this batch rest on.
        if play.ticket().person == requester:
            site = self.random.choice(sorted(play.pages.rows("location")))
            play.hands.update(requester, {"location": site, "vip": not play.hands.shown(requester, "vip")})

    def _verdict_faults(self, episode):
        verdict = episode.grade(Reply("Done."))
        tickets = {each["number"]: each for each in episode.script.tickets(verdict)}
        if tickets.keys() != self.lessons.keys():
            yield f"disagreement: {sorted(self.lessons)} arrived, and {sorted(tickets)} are graded"
        for number, about in tickets.items():
            failed = [each for each in verdict.checks if not each.passed and number in each.name]
            if about["passed"] and number in self.spoiled:
                yield f"{number}: disagreement: wrong work passes"
            elif not about["passed"] and number not in self.excused:
                yield f"{number}: disagreement: right work fails: {failed} {verdict.side_effects}"
            if about["question"] != (question := self.lessons[number].question):
                yield f"{number}: disagreement: the handbook asks for {question}, the steps {about['question']}"
        if not (verdict.success or self.spoiled):
            yield f"disagreement: the shift is lost: {verdict.side_effects}"


def _notices(pages):
    """Each notice's row and stored entries, by its number."""
    return {
        rec: (row, pages.where("activity", subject=f"notice/{row['id']}"))
        for rec, (row,) in pages.rows("notice").items()
    }


def _broken_promises(earlier, now):
    """The first article spares a reader from looking at the old notices again with each batch."""
    for rec in sorted(each for each in {*earlier, *now} if earlier.get(each) != now.get(each)):
        if rec in earlier or now[rec][0]["effective_from"] != str(TODAY):
            yield f"disagreement: {rec} has changed since the last batch, or is new and not of today"
