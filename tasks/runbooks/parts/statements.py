"""Parts that read untidy bank and card statements."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from workarena_pp.portal.clock import TODAY
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks.handbook import STATEMENTS, Schedule
from workarena_pp.tasks.runbooks.meanings import BillingName
from workarena_pp.tasks.runbooks.part import MONEY, Ref, Type, Value, record_of
from workarena_pp.tasks.runbooks.parts.computing import cents, in_dollars
from workarena_pp.tasks.runbooks.scene import Scene
from workarena_pp.tasks.runbooks.work import Work

CARD, BANK = "card-statement.csv", "bank-statement.csv"
OTHER_MERCHANTS = ("COPPER LADLE", "PINECREST RAIL", "ELMSTEAD HOTEL", "PARCEL HERON", "GRIDMOSS CLOUD")
BILLING_NAMES = (
    "OAKHAVEN HOLDINGS",
    "NB TRADE SERVICES",
    "MERIDIAN BILLING",
    "TOLLGATE GROUP",
    "ARDENT PAYMENTS",
)


def lines_of(work: Work, file: str) -> list[dict[str, str]]:
    work.consult(STATEMENTS)
    return list(csv.DictReader(work.reader.attachment(work.case.ticket, file).splitlines()))


@dataclass(frozen=True, eq=False)
class CardSpend(Value):
    """What the card statement on the ticket shows as spent with a vendor."""

    vendor: Value
    rates: Schedule
    type = MONEY

    def __post_init__(self) -> None:
        self.vendor.must_be(record_of("vendor"))

    @property
    def words(self) -> str:
        return f"the net spend with {self.vendor.words} on {CARD} (attached to the ticket)"

    def stage(self, scene: Scene) -> None:
        if not scene.once("attachment", CARD):
            return
        dice, vendor = scene.dice, scene.value(self.vendor)
        word, (alias, rumored) = vendor.name.split()[0].upper(), dice.sample(BILLING_NAMES, 2)

        def amount(low: int = 40, high: int = 900) -> str:
            return f"{dice.between(low * 100, high * 100) / 100:.2f}"

        own = [vendor.name.upper(), f"PAY*{word} {dice.code('####')}", f"{word.title()} online"]
        lines = [(dice.pick(own), "USD", amount(200)) for _ in range(dice.between(2, 3))]
        lines += [(each, "USD", amount()) for each in dice.sample(OTHER_MERCHANTS, 3)]
        lines += [(f"{word[:-2]}IX SUPPLY", "USD", amount()), (rumored, "USD", amount())]
        hearsay = f'I believe they also bill as "{rumored}".'
        scene.note(vendor, scene.someone("Sales"), hearsay, BillingName(rumored), days_ago=(2, 40))
        is_trap = dice.chance(0.5)
        if is_trap:
            told = f'Their card charges also come through as "{alias}".'
            scene.note(vendor, scene.steward_of("vendor"), told, BillingName(alias), days_ago=(2, 40))
            untidy = [
                (f"{alias} {dice.code('###')}", "USD", amount()),
                (dice.pick(own), dice.pick(list(self.rates.rows)), amount()),
                (f"REFUND {word}", "USD", f"-{amount(20, 150)}"),
                (f"FEE {word}", "USD", amount(2, 15)),
            ]
            lines += dice.sample(untidy, dice.between(2, 4))
        days = sorted(dice.day(TODAY, -40, -8) for _ in lines)
        rows: list[tuple[object, ...]] = [
            (day, *line) for day, line in zip(days, dice.shuffled(lines), strict=True)
        ]
        if is_trap:
            total = sum(Decimal(line[2]) for line in lines if line[0] in own and line[1] == "USD")
            rows.append(("", f"SUBTOTAL {word} USD", "USD", total))
        scene.attach(CARD, [("Date", "Description", "Currency", "Amount"), *rows])

    def evaluate(self, work: Work) -> Decimal:
        vendor: Ref = work.value(self.vendor)
        lines, said = lines_of(work, CARD), work.meant(vendor, BillingName)
        word = vendor.name.split()[0].upper()

        def total(names: list[str]) -> Decimal:
            own = charges(work, names, lines)
            return sum((in_dollars(work, self.rates, *each) for each in own), Decimal(0))

        right = total([word, *(each.name for entry, each in said if entry.department == "Finance")])
        naive = sum(
            (Decimal(line["Amount"]) for line in lines if word in line["Description"].upper()), Decimal(0)
        )
        return work.choose("messy", right, naive=naive, wary=total([word, *(each.name for _, each in said)]))


@dataclass(frozen=True, eq=False)
class Settled(Value):
    """The expense lines that the bank statement on the ticket shows as paid in full, or the others."""

    expenses: Value
    is_paid: bool = True

    def __post_init__(self) -> None:
        self.expenses.must_be(record_of("expense")._replace(many=True))

    @property
    def type(self) -> Type:
        return self.expenses.type

    @property
    def words(self) -> str:
        shows = "shows" if self.is_paid else "does not show"
        return f"those of {self.expenses.words} that {BANK} (attached to the ticket) {shows} as settled"

    def stage(self, scene: Scene) -> None:
        if not scene.once("attachment", BANK):
            return
        dice, fee = scene.dice, scene.book.bank_fee
        owed = {each.name: scene.field(each, "amount") for each in scene.value(self.expenses)}
        forms: tuple[str, ...] = ("exact", "exact", "short", "absent")
        forms += ("split", "batch", "batch", "swapped", "fee") * 2 if dice.chance(0.5) else ()
        paying = [each for each in forms if each not in ("short", "absent")]
        payments: list[tuple[str, Decimal]] = []
        waiting = dice.shuffled(owed)
        while waiting:
            number, form = waiting.pop(), dice.pick(forms if payments else paying)
            amount, part = owed[number], cents(owed[number] * dice.between(30, 70) / 100)
            if form == "batch" and waiting:
                other = waiting.pop()
                payments.append((f"{number} {other}", amount + owed[other]))
            elif form == "split":
                payments += [(number, part), (f"Balance {number}", amount - part)]
            elif form == "short":
                payments.append((number, dice.pick((part, amount - fee - 1))))
            elif form != "absent":
                quoted = dice.pick(sorted(_swaps(number))) if form == "swapped" else number
                payments.append((quoted, amount - fee * (form == "fee")))
        payments += [
            (f"EXP00{dice.between(20_000, 29_999)}", Decimal(dice.between(40, 900))) for _ in range(2)
        ]
        days = sorted(dice.day(TODAY, -14, -3) for _ in payments)
        rows = [
            (day, text, f"{paid:.2f}")
            for day, (text, paid) in zip(days, dice.shuffled(payments), strict=True)
        ]
        total = f"{sum(paid for _, paid in payments):.2f}"
        scene.attach(BANK, [("Date", "Reference", "Amount"), *rows, ("", "SUBTOTAL", total)])

    def evaluate(self, work: Work) -> list[Ref]:
        owed = {each.name: work.field(each, "amount") for each in work.value(self.expenses)}
        made, exact = payments_for(work, owed)
        paid = {name: sum(amounts) for name, amounts in made.items()}
        settled = {name for name in paid if owed[name] - paid[name] in (0, work.book.bank_fee)}
        chosen = work.choose("messy", settled, naive=exact, wary=set(paid))
        return [Ref("expense", name) for name in owed if (name in chosen) == self.is_paid]


def charges(
    work: Work, names: Sequence[str], lines: Sequence[dict[str, str]]
) -> Iterator[tuple[Decimal, str]]:
    """The amount and currency of each card line that counts for a vendor of these names."""
    for line in lines:
        text = line["Description"].upper()
        is_left_out = text.startswith("SUBTOTAL") or (text.startswith("FEE") and not work.book.fees_count)
        if any(name in text for name in names) and not is_left_out:
            yield Decimal(line["Amount"]), line["Currency"]


def payments_for(work: Work, owed: Mapping[str, Decimal]) -> tuple[dict[str, list[Decimal]], set[str]]:
    """What the bank statement pays towards each expense line, and the lines that it quotes with their exact amount."""
    paid: dict[str, list[Decimal]] = defaultdict(list)
    exact = set()
    for line in lines_of(work, BANK):
        quoted, amount = re.findall(r"EXP\d+", line["Reference"]), Decimal(line["Amount"])
        exact |= {each for each in quoted if owed.get(each) == amount}
        meant = [name for each in quoted for name in ([each] if each in owed else _swaps(each) & set(owed))]
        if meant and (
            len(meant) != len(quoted) or (len(meant) > 1 and sum(map(owed.__getitem__, meant)) != amount)
        ):
            raise Redraw("A payment can be read in two ways.")
        if len(meant) > 1:
            work.think("One payment covers {} together, and equals their sum.", meant)
        for name in meant:
            paid[name].append(amount if len(meant) == 1 else owed[name])
            if name not in quoted:
                work.think("The payment that quotes {} is for {}, with two digits swapped.", quoted, name)
    return paid, exact


def _swaps(number: str) -> set[str]:
    """The number with two neighboring digits swapped, in each way that changes it."""
    swapped = (
        number[:at] + number[at + 1] + number[at] + number[at + 2 :] for at in range(3, len(number) - 1)
    )
    return set(swapped) - {number}
