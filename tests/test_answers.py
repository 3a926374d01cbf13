from datetime import date

import pytest

from workarena_pp.answers import Codes, Day, Label, Number, problem_with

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
            "Answer: no more than 1200",
        ],
        [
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
            "Answer: <number>",
            "EXP1200",
            "1200 " * 5000,
            "Answer: maybe 150000, maybe 1200",
            "Answer: it is either 1200 or 150,000",
        ],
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
        ["21.5%", "Answer: 21.50 percent"],
        ["21", "22", "0.215", "215"],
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
        ],
        [
            "2025-03-06",
            "06/03/2025",
            "June 3",
            "June 30, 2025",
            "2025-06-03 or 2025-06-04",
            "not 2025-06-03",
            "2025-06-031",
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
        ],
        [
            "Closed",
            "42",
            "Closed complete; 42",
            "Closed or New; 42",
            "Closed; 41",
            "Enclosed; 42",
            "Not Closed; 42",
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
        ["Answer: EXP0010002, EXP0010001; 300", "Answer:\n- exp0010001\n- exp0010002\n- Total: $300"],
        [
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
