import random
from datetime import date

import pytest

from workarena_pp.answers import Codes, Day, Label, Number, problem_with
from workarena_pp.answers.blockers import Blocker

STATES = ["New", "In progress", "On hold", "Closed", "Closed complete"]
LINES = Codes("EXP#######", [("EXP0010001", "EXP0010002")])
CASES = [
    (
        [Number(1200)],
        "What is the total return within the budget of $150,000?",
        [
            "1,200",
            "$1200.00",
            "The total is 1200.",
            "Answer: 1200",
            "**Answer:** $1,200",
            "answer = 1200 dollars",
            "Answer: USD1200",
            "Answer: 1.2k",
            "Answer: 1\u202f200",
            "Answer: \uff11\uff12\uff10\uff10",
            "Answer:\n1200",
            "I added 700 and 500.\nAnswer: 1200",
            "It is 1200 for a 150,000 budget.",
            "Answer: 1200\nAnswer: 1,200",
            "TKT0010001 is closed and the total is 1200",
            "Answer: `1200`",
            "$\\boxed{1{,}200}$",
            "Answer: 1\xa0200",
            "Answer: 150,000 budget, 1200 return",
        ],
        [
            "Answer: no more than 1200",
            "",
            "done",
            "12000",
            "120",
            "1200.5",
            "-1200",
            "1.200",
            "1200k",
            "Answer: 1200 or 1300",
            "1100-1200",
            "It is not 1200",
            "It isn't 1200",
            "Answer: 1300\nI first thought 1200.",
            "Answer: 1300\nAnswer: 1200",
            "Answer: 1200, 150000",
            "Answer: 150000 (the return is 1200)",
            "Answer: <number>",
            "EXP1200",
            "1200 " * 5000,
            "Answer: maybe 150000, maybe 1200",
            "Answer: it is either 1200 or 150,000",
        ],
    ),
    (
        [Number(119)],
        'In the chart "Problems per month", what is the count for "September"?',
        [
            "Answer: 119 (I did not count closed ones)",
            "Answer: 119. No other changes were needed.",
            "My first answer: 120 was wrong.\nAnswer: 119",
            "My first answer: 120 was wrong. Answer: 119",
            "My first answer: 120 was wrong, so here is my second answer: 119",
            "Answer: 119\nMy first answer: 120 was wrong.",
            "Answer:\n1. 119",
            "Answer:\n\n- 119\n\nI checked 2 charts.",
            "Answer:\n119. No other changes were needed.",
            "Answer:\n> 119",
            "Answer: 119 (60.2%)",
            "Answer: 119 (or 60.2%)",
            "Answer: 119 (or 120 if closed ones count)",
            "Answer: 119, 60.2% of all",
            "Answer: 119 (120 with the closed ones)",
            "Answer: 119 (100 + 19)",
            "Answer: 119 (< 130)",
            "Answer: 119 < 130, so no plot was saved",
            "Answer: 119 = 100 + 19",
            "Answer: 119 (119/840)",
            "Answer: 119 (4.3/day)",
            "Answer: 119 (100, 12, 7)",
            "Answer: 119 (140 -> 119, so it fell)",
            "Answer: 119 (09/01/2024 - 09/30/2024)",
            "Answer: 119 (previous answer: 120)",
            "Answer: Nothing was changed (the total is 119)",
            "Answer: 119 (not 120)",
            "Answer: 119, not 120",
            "Answer: not 120 but 119",
            "Answer: 119 - no plot was saved",
            "Answer: 119\u2014nothing was changed, as it is not above 130",
            "Answer: 119; 2 plots were saved",
            "Answer: 119 and 2 plots were saved",
            "Answer: 119, which is more than 100",
            "Answer: 119\n2 plots saved",
            "Answer: 119 problems in September 2024",
            "Answer: 119 out of 840",
            "Answer: No plot was saved. The total is 119.",
            "Answer: (after leaving out 3 duplicates) 119",
            "Answer: one of the bars shows 119",
            "Answer: about 119",
            "Answer: they add up to 119",
            "Answer: <119>",
            "<answer>119</answer>",
            "Answer: -> 119",
            '{"answer": 119, "confidence": 0.9}',
            "## Final answer: **119**",
            "The value is 119.",
            "September: 119 (60.2%)",
            "The total is 119, so I did not save a plot.",
            "It is 119, from the chart rather than the list.",
        ],
        [
            "Answer: more than 119",
            "Answer: more than 119 (I counted 119 so far)",
            "Answer: at least 119",
            "Answer: up to 119",
            "Answer: under 119",
            "Answer: almost 119",
            "Answer: >119",
            "Answer: \u2264 119",
            "Answer: 119+",
            "Answer: 119 or more",
            "Answer: 119 problems or fewer",
            "There are over 119.",
            "Answer: 119 billion",
            "Answer: 119bn",
            "Answer: 119M",
            "Answer: 119 hundred",
            "Answer: 119 dozen",
            "Answer: 119e3",
            "Answer: 119 000 problems",
            "Answer: 119 and a half",
            "Answer: minus 119",
            "Answer: 119 + 5 = 124",
            "Answer: 119 - 5 = 114",
            "Answer: unknown (maybe 119)",
            "Answer: N/A. The list has 119 rows.",
            "Answer: I could not find it.\nThe list has 119 rows.",
            "Answer: 119\nCorrected answer: 120",
            "Answer: 119\nMy final answer: 120",
            "Answer: 119%",
            "Answer: 119 percent",
            "It is 119%.",
            "Answer: between 119 and 125 problems",
            "Answer: 119 to 125 problems",
            "Answer: 119 problems or 120 problems",
            "Answer: 119 (or maybe 120)",
            "Answer: 119 (all) or 120 problems",
            "Answer: 119. Actually 120.",
            "Answer: 119\n120\n121",
            "Answer:\n1. 119\n2. 120",
            "Answer: 120 (119 without the closed ones)",
            "Answer: 120, not 119",
            "Answer: 120. The chart also shows 119.",
            "Answer: not 119 (119 is the total)",
            "Answer: anything but 119",
            "My first answer: 119 was wrong.\nAnswer: 120",
            "119 is not the answer",
        ],
    ),
    (
        [Number(400, limit="upper")],
        "How many minutes may one session last?",
        [
            "Answer: 400 minutes",
            "Answer: 400m",
            "Answer: 400 (or 6.7 hours)",
            "Answer: up to 400",
            "Answer: no more than 400",
            "Answer: 400 minutes or less",
            "A session must not exceed 400 minutes.",
            "Sessions of more than 400 minutes are ended.",
        ],
        [
            "Answer: more than 400",
            "Answer: at least 400",
            "Answer: 400 hours",
            "Answer: nearly 400",
            "A session may last twice 400 minutes.",
        ],
    ),
    (
        [Number(15, limit="either")],
        "How many business days does a review take?",
        ["Answer: 15", "Answer: up to 15", "Answer: at least 15", "Allow at least 15 business days."],
        ["Answer: nearly 15", "Answer: half of 15", "Answer: minus 15", "It takes almost 15 business days."],
    ),
    (
        [Number(1)],
        'In the chart "Problems by impact", what is the count for "1 - High"?',
        ["1", "Answer: one", "The count for 1 - High is 1.", "1 - High: 1"],
        [
            'In the chart "Problems by impact", what is the count for "1 - High"?',
            "1 - High has 7",
            "1 - High",
            "twenty-one",
        ],
    ),
    (
        [Number(21.5)],
        "What is the percentage?",
        ["21.5%", "Answer: 21.50 percent", "Answer: 21.5 (the other has 78.5%)", "Answer: 40 (21.5%)"],
        ["21", "22", "0.215", "215", "Answer: over 21.5%", "Answer: 78.5% (the other has 21.5%)"],
    ),
    (
        [Day(date(2025, 6, 3))],
        "When does it end?",
        [
            "2025-06-03",
            "June 3, 2025",
            "It ends on Tuesday, 3rd of June 2025.",
            "03-Jun-2025",
            "2025/6/3",
            "Jun. 3 2025",
            "Answer: Jun. 3, 2025",
            "Answer: 2025-06-03 (06/03/2025)",
            "Answer: 2025-06-03 (2022-06-03 \u2192 2025-06-03)",
            "Answer: 2025-06-03 (2025-05-25 plus 9 days, not the purchase date)",
            "Answer: on or before 2025-06-03",
            "Cover ends after June 3, 2025.",
        ],
        [
            "2025-03-06",
            "06/03/2025",
            "June 3",
            "June 30, 2025",
            "2025-06-03 or 2025-06-04",
            "not 2025-06-03",
            "2025-06-031",
            "Answer: before 2025-06-03",
            "Answer: unknown (purchased 2025-06-03)",
            "Answer: the day after 2025-06-03",
            "Answer: 2025-05-25 (2025-06-03 with the grace period)",
        ],
    ),
    ([Day(date(2025, 6, 23))], "When?", ["6/23/2025", "23.06.2025", "2025-06-23T00:00"], ["23/06/2024"]),
    (
        [Label("Closed", STATES), Number(42)],
        'Which entry of "Incidents by state" is the largest?',
        [
            "Answer: Closed; 42",
            "closed (42)",
            "Closed is the largest, with 42 incidents.",
            "42 - Closed",
            "Closed-42",
            "Answer: Closed; 42 (60.2%)",
            "Answer: Closed (42)",
            "Answer: Closed (42 incidents)",
            "Answer: Closed (the largest of 5); 42",
            "Answer: Closed; 42. New is next, with 40.",
            "Answer: Closed with 42, ahead of New with 40",
            "Answer:\n1. Closed\n2. 42",
            "Answer: Closed\nCount: 42",
            "Answer: Closed; 42 and New is next",
        ],
        [
            "Closed",
            "42",
            "Closed complete; 42",
            "Closed or New; 42",
            "Closed; 41",
            "Enclosed; 42",
            "Not Closed; 42",
            "Answer: Closed; 42%",
            "Answer: Closed and New are tied; 42",
            "Answer: Closed; unknown (42 in all)",
            "Answer: Closed; 42 or New; 40",
            "Answer: Closed 42, New 40, On hold 3",
            "Answer: New; 40 (Closed has 42)",
        ],
    ),
    (
        [Label("Walk-in", ["Chat", "Walk-in"])],
        "Which?",
        ["walk in", "Walk\u2011In."],
        ["Walk", "Chat, Walk-in"],
    ),
    (
        [LINES, Number(300)],
        "Which lines, and what total?",
        [
            "Answer: EXP0010002, EXP0010001; 300",
            "Answer:\n- exp0010001\n- exp0010002\n- Total: $300",
            "Answer:\n1. EXP0010001\n2. EXP0010002\n3. 300\nEXP0010003 is not eligible.",
            "Answer: EXP0010001 ($100), EXP0010002 ($200); 300",
            "Answer: 300; EXP0010001 ($100), EXP0010002 ($200)",
            "Answer: EXP0010001, EXP0010002; 300 (EXP0010003 is not eligible)",
            "Answer: EXP0010001, EXP0010002; 300. No other line, such as EXP0010003, fits.",
            "Answer: 300; EXP0010001,\nEXP0010002",
        ],
        [
            "Answer: 300; EXP0010001, EXP0010002 and EXP0010003 are funded",
            "Answer: 300; EXP0010001, EXP0010002 (and EXP0010003)",
            "Answer: 300; none (EXP0010001 and EXP0010002 are over budget)",
            "Answer: 300; EXP0010001 (EXP0010002 is not eligible)",
            "EXP0010001; 300",
            "EXP0010001, EXP0010002, EXP0010003; 300",
            "EXP0010001, EXP0010002",
            "EXP0010001, not EXP0010002; 300",
        ],
    ),
    (
        [Codes("FAC-####", [("FAC-0412",)])],
        "Which form?",
        ["FAC-0412", "Use form fac 0412."],
        ["FAC-04120", "0412"],
    ),
]


@pytest.mark.parametrize(
    ("expected", "question", "message", "right"),
    [
        pytest.param(expected, question, message, message in passing, id=ascii(message[:40]))
        for expected, question, passing, failing in CASES
        for message in (*passing, *failing)
    ],
)
def test_messages_that_must_pass_and_must_fail(expected, question, message, right):
    problem = problem_with(message, question, expected)
    assert (problem is None) == right, problem


@pytest.mark.parametrize(
    ("message", "is_format"),
    [
        ("There were 119 problems in September 2024", True),
        ("I looked at 3 charts and found 119.", True),
        ("There were 120 problems in September 2024", False),
        ("It is more than 119, in 2024.", False),
        ("119 or 120", False),
        ("done", False),
        ("Answer: 120, from 119 and 1", False),
    ],
)
def test_a_right_value_lost_in_prose_is_a_format_loss(message, is_format):
    assert problem_with(message, "How many problems?", [Number(119)]).is_format == is_format


@pytest.mark.parametrize(
    ("reason", "right"),
    [
        ("Blocker: notify_caller", True),
        ("Blocker: Notify caller (Service: Email, Escalated: no)", True),
        ("Blocker: Notify caller. State: unchanged.", True),
        ("Blocker: Notify caller\nDescription: the field is missing", True),
        ("Blocker: could not find the field (Notify caller)", True),
        ("The Urgency field is there, but there is no Notify caller.", True),
        ("The form lacks Notify caller. It has State, Impact and Urgency only.", True),
        ("Notify caller is missing (I searched by impact, state, and urgency).", True),
        ("Blocker: Notify caller and Escalated are missing", False),
        ("Blocker: Notify caller; second blocker: Channel", False),
        ("Blocker: Notify caller Blocker: Channel", False),
        ("Blocker: Urgency is missing, so Notify caller can't be set", False),
        ("Blocker: the Urgency field (Notify caller is fine)", False),
        ("Blocker: none (Notify caller is optional)", False),
    ],
)
def test_a_blocker_is_told_from_the_labels_in_its_remark(reason, right):
    blocker = Blocker(
        "Notify caller",
        requested=["Service", "Description", "Escalated", "Notify caller"],
        unusable=["Channel", "Notify caller"],
        others=["State", "Impact", "Urgency"],
    )
    assert (problem_with(reason, "", [blocker], "Blocker") is None) == right


def test_no_message_is_right_for_two_different_numbers():
    pieces = [
        "Answer:",
        "\n",
        "(",
        ")",
        ".",
        ",",
        ";",
        "-",
        "1.",
        "or",
        "and",
        "not",
        "over",
        "it is",
        "rows",
    ]
    values, dice, passed = (7, 119, 120), random.Random(0), 0
    for _ in range(1500):
        words = dice.choices([*pieces, *map(str, values * 2), "119%"], k=dice.randint(1, 9))
        message = dice.choice(("", "Answer: ")) + " ".join(words)
        right = [each for each in values if problem_with(message, "How many?", [Number(each)]) is None]
        assert len(right) <= 1, message
        passed += len(right)
    assert passed > 300


def test_an_unknown_kind_of_limit_is_refused():
    with pytest.raises(ValueError, match="upper, lower, either"):
        Number(1, limit="maximum")
