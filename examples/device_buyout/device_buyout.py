"""A part and a theme for the desk suite: someone buys their old laptop from the company."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from workarena_pp.authoring import desk


@dataclass(frozen=True, eq=False)
class BookValue(desk.Value):
    """What a device is still worth. Its inputs are parts too, so a notice can change the rate."""

    device: desk.Value
    percent: desk.Value
    type = desk.MONEY

    def __post_init__(self):
        self.device.must_be(desk.record_of("hardware"))
        self.percent.must_be(desk.COUNT)

    @property
    def words(self):
        return (
            f"{self.device.words}'s Cost, less {self.percent.words}% of that Cost for each whole year since its "
            '"Purchased" date, rounded to the cent'
        )

    def evaluate(self, work):
        # What is read through `work` is read by the oracle too, and counts towards the shift's length.
        device = work.value(self.device)
        cost, bought = work.field(device, "cost"), work.field(device, "purchased")
        years = (
            desk.TODAY.year - bought.year - ((desk.TODAY.month, desk.TODAY.day) < (bought.month, bought.day))
        )
        left = 100 - years * work.value(self.percent)
        if left <= 0:
            raise desk.Redraw("The device is worth nothing.")
        return (cost * left / 100).quantize(Decimal("0.01"), ROUND_HALF_UP)


def stage(scene):
    bought = scene.dice.day(desk.TODAY, -1700, -400)
    given = {"device_type": "Laptop", "state": "In use", "assigned_to": scene.requester()}
    return {"device": scene.add("hardware", purchased=bought, cost=scene.dice.between(700, 2400), **given)}


def runbook(d):
    user, device = desk.Requester(), desk.Given("the device", desk.record_of("hardware"), "device")
    price = d.let("the price", BookValue(device, d.value(range(12, 21, 2), desk.COUNT, "the percentage")))
    return d.compose(
        checks=[
            desk.MayAsk(desk.FieldOf(device, "assigned_to")),
            desk.NeedsApproval(desk.FieldOf(user, "manager")),
        ],
        core=[d.update(device, state="Retired"), desk.Report(price)],
        extras=[
            d.when(
                [d.above(price, range(500, 901, 100))],
                d.mail(desk.FieldOf(user, "manager"), "Sale", "Disposal"),
            ),
            d.when(
                [desk.Is(desk.FieldOf(device, "encrypted"), False)],
                d.create(
                    "incident",
                    "Wipe a laptop",
                    caller=user,
                    assignment_group=("Deskside Support", "Field Services"),
                ),
            ),
            d.order(("Corvid Air 13 Laptop", "Corvid Pro 14 Laptop"), requested_for=user),
            d.mail(user, "Bill of sale", "Your receipt"),
        ],
    )


THEME = desk.Theme(
    name="device-buyout",
    title="Sale of equipment to staff",
    covers="a working laptop that its user wants to buy from the company",
    subjects=["Can I keep it?", "A question", "For my daughter"],
    requests=[
        "I have grown fond of {device} and would like to take it off the company's hands. What would I pay?",
        "Could I purchase my laptop, {device}, for use at home?",
    ],
    runbook=runbook,
    stage=stage,
)
desk.register_themes("buyout", [THEME])
