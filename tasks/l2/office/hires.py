"""Importing: load a mailed sheet of new hires, and correct the rows that the importer rejects."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache

from workarena_pp.common.dice import Dice
from workarena_pp.common.spreadsheets import write_rows
from workarena_pp.portal import background
from workarena_pp.portal.background.words import DEPARTMENTS, LAST_NAMES, LOCATIONS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.files.attachments import attaching
from workarena_pp.portal.files.cabinet import File
from workarena_pp.portal.query import where
from workarena_pp.portal.schema import Record
from workarena_pp.portal.tables.organization import USER
from workarena_pp.steps.files import SKILL, CorrectRow, Hire, ImportSheet
from workarena_pp.steps.office import Search
from workarena_pp.steps.step import Step
from workarena_pp.tasks.drawing import Decision, Redraw
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

Cells = dict[str, str]
COLUMNS = (
    *("user_id", "first_name", "last_name", "email", "job_title"),
    *("department", "location", "manager", "employment_type", "start_date"),
)
FAULTY_COLUMNS = ("user_id", "department", "manager", "employment_type", "start_date")
FAULTS = 3
TEAMS = {
    "Customer Success": ("Customer Support", "Marketing", "Sales"),
    "Product": ("Design", "Engineering", "Marketing"),
    "Revenue Operations": ("Finance", "Operations", "Sales"),
    "Workplace": ("Human Resources", "IT", "Operations"),
}
"""Names that recruiters use, with the departments that each could belong to."""


@dataclass(frozen=True)
class Rules:
    suffix: str
    teams: Mapping[str, str]
    stand_in: str
    temporary_type: str
    day_first: bool

    def correction(self, column: str, cell: str) -> tuple[str, str]:
        """The right value for a rejected cell, and why."""
        match column:
            case "user_id":
                free = cell + self.suffix
                return free, f'"{cell}" is taken, and adding "{self.suffix}" makes it "{free}".'
            case "department":
                return self.teams[cell], f"{cell} is a team of {self.teams[cell]}."
            case "manager":
                return self.stand_in, f"{cell} has no account, so {self.stand_in} stands in."
            case "employment_type":
                return self.temporary_type, f"{cell} staff count as {self.temporary_type}."
        first, second, year = map(int, cell.split("/"))
        day = date(year, second, first) if self.day_first else date(year, first, second)
        return str(day), f"The {'day' if self.day_first else 'month'} comes first, so {cell} is {day}."


@cache
def _managers() -> list[str]:
    return [str(name) for (name,) in background.company().store.cells("user", ["name"], where(active="Yes"))]


def draw_rules(dice: Dice) -> Rules:
    return Rules(
        suffix=dice.pick(("2", "02", "25", "-2", "_b", "x")),
        teams={team: dice.pick(departments) for team, departments in TEAMS.items()},
        stand_in=dice.pick(_managers()),
        temporary_type=dice.pick(("Full-time", "Part-time", "Contractor")),
        day_first=dice.chance(0.5),
    )


def build(world: World, rules: Rules) -> Scenario[Rules]:
    dice = world.dice
    withdrawn, *rows = (_row(world) for _ in range(dice.between(7, 9)))
    if len({each["user_id"] for each in (withdrawn, *rows)}) <= len(rows):
        raise Redraw("Two hires have one User ID.")
    faults = dict(
        zip(dice.sample(range(len(rows)), FAULTS), dice.sample(FAULTY_COLUMNS, FAULTS), strict=True)
    )
    # The User ID comes first: it adds a user, whose name the unknown manager must not have.
    for at, column in sorted(faults.items(), key=lambda fault: fault[1] != "user_id"):
        rows[at] |= _spoiled(world, rows[at], column)
    (sender,) = world.pick("user", 1, department="Human Resources", active=True)
    draft = _mail_sheet(world, sender, dice.shuffled([withdrawn, *rows[1:]]), is_final=False)
    final = _mail_sheet(world, sender, rows, is_final=True)

    def correct(rules: Rules, at: int) -> Step:
        column = faults[at]
        value, why = rules.correction(column, rows[at][column])
        return CorrectRow("user", rows[at] | {column: value}, row=at + 2, corrected=[column], why=why)

    def plan(rules: Rules) -> list[Step]:
        accepted = [Hire("user", row) for at, row in enumerate(rows) if at not in faults]
        return [
            Search(
                "email",
                {"correspondent": sender.name, "folder": "Inbox"},
                [draft, final],
                why=f"First I need the latest sheet from {sender}.",
            ),
            ImportSheet(
                final, accepted, why=f"{final.name} is the later of the two, and replaces the other."
            ),
            *(correct(rules, at) for at in sorted(faults)),
        ]

    teams = "; ".join(f"{team}: {department}" for team, department in rules.teams.items())
    return Scenario(
        subject=dice.phrase(
            "Import the sheet of spring hires",
            "Spring hires: load the sheet from recruiting",
            "A whole sheet of hires needs user accounts",
        ),
        request=dice.phrase(
            f"{sender.name} has mailed you the sheet of our spring hires. All of them need user accounts.",
            f"Please import the spring hires, so that each is a user. {sender.name} sent the sheet to your inbox.",
            f"The spring hires are not in the portal yet. They are on a sheet that you got by mail from "
            f"{sender.name}. Please get every one of them in.",
        ),
        procedure=(
            "In Mail > Inbox, open the latest version of the sheet, and save it to Files.",
            "In Files > Import users, upload and import it.",
            "Correct each rejected row and import it. Change only the cell that was rejected, and no existing user:"
            f'\n- If the User ID is taken, add "{rules.suffix}" to its end.'
            f"\n- If the Department is a team's name, enter that team's department ({teams})."
            f"\n- If the Manager has no account, enter {rules.stand_in}."
            f'\n- If the Employment type is "Temporary", choose "{rules.temporary_type}".'
            f"\n- If the Start date is written with slashes, the {'day' if rules.day_first else 'month'} comes first.",
        ),
        plan=plan,
        gists=(
            "Save the latest version of the sheet to Files, and upload it under Files > Import users. Then "
            f'correct only the rejected cells: add "{rules.suffix}" to a User ID that is taken, enter '
            f'{rules.stand_in} for a Manager with no account, choose "{rules.temporary_type}" for '
            f'"Temporary", read a date with slashes {"day" if rules.day_first else "month"} first, and for '
            "a team's name enter the department that a linked page lists.",
            f"The teams' departments are {teams}.",
        ),
        wrong={"the draft imported too": [*plan(rules), ImportSheet(draft, ())]},
        decisions=[Decision("sheet", sorted([draft.name, final.name]), [final.name])],
    )


def _row(world: World) -> Cells:
    dice, (first, last) = world.dice, world.new_name()
    department = dice.pick(DEPARTMENTS)
    drawn = world.draw(
        "user",
        first_name=first,
        last_name=last,
        user_id=f"{first}{last[0]}".lower(),
        department=department,
        location=dice.pick(tuple(LOCATIONS)),
        manager=world.pick("user", 1, department=department, active=True)[0],
        start_date=TODAY + timedelta(days=4, weeks=dice.between(1, 14)),
    )
    return {name: str(drawn[name]) for name in COLUMNS}


def _spoiled(world: World, row: Cells, column: str) -> Cells:
    """The cells that make the importer reject the row for this column."""
    dice = world.dice
    match column:
        case "user_id":
            others = [
                name for name in LAST_NAMES if name[0] == row["last_name"][0] and name != row["last_name"]
            ]
            last = dice.pick(others or [row["last_name"]])
            if not others or world.store.named("user", f"{row['first_name']} {last}"):
                raise Redraw("Nobody else can have that User ID.")
            world.add("user", first_name=row["first_name"], last_name=last, user_id=row["user_id"])
            return {}
        case "department":
            # Neither title nor manager may point to one of the team's possible departments.
            team = dice.pick(tuple(TEAMS))
            (manager,) = world.pick("user", 1, department=None, active=True)
            return {"department": team, "job_title": f"{team} Associate", "manager": manager.name}
        case "manager":
            return {"manager": " ".join(world.new_name())}
        case "employment_type":
            return {"employment_type": "Temporary"}
    first, second = dice.sample(range(TODAY.month + 1, TODAY.month + 5), 2)
    return {"start_date": f"{first:02}/{second:02}/{TODAY.year}"}


def _mail_sheet(world: World, sender: Record, rows: Sequence[Cells], *, is_final: bool) -> Record:
    content = write_rows(
        [[USER[name].label for name in COLUMNS], *([row[name] for name in COLUMNS] for row in rows)]
    )
    news = (
        "One candidate has withdrawn and another has signed. This sheet replaces the one that I sent before."
        if is_final
        else "Here is the sheet of our spring hires."
    )
    return world.add(
        "email",
        folder="Inbox",
        correspondent=sender["email"],
        subject="Spring hires",
        body=f"Hello,\n\n{news}\n\n{sender.name}\nHuman Resources",
        time=world.dice.moment(TODAY, *((-3, -3) if is_final else (-10, -6))),
        **attaching(File("spring-hires.csv", content)),
    )


POLICY = Policy(("importing-hires", "recruiting-teams"), draw_rules)
WORKFLOWS = [Workflow("import-hires", "import-hires", SKILL, POLICY, build, uploads=True)]
