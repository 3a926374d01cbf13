import pytest

from workarena_pp.runs.episode_file import read_episode_file

PAIRS = [("workarena_pp.L1-open-module", 7), ("workarena_pp.L3-onboard", 1_000_001)]
PLAIN = "task,seed\nL1-open-module,7\nworkarena_pp.L3-onboard,1000001\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "list").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_episode_file(tmp_path / "list")

    return read


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        f"\ufeff{PLAIN}".encode("utf-16-be"),
        "sep=;\nÉpisodes;\n\nTask ID;Seed\nL1-open-module;7,00\n;\nL3-onboard;1.000.001\n".encode("cp1252"),
        ',"seed", task ,note\n0,7.0, L1-open-module ,"a,\nb"\n1,"1,000,001",L3-onboard\n',
        "task;seed;note\nL1-open-module;7;a, b, c, d, e\nL3-onboard;1,000,001;a, b, c\n",
        '{"task": "L1-open-module", "seed": 7}\n\n{"task_seed": "1000001", "task_name": "L3-onboard", "x": 1}',
    ],
)
def test_spellings_of_one_list(read, content):
    assert read(content) == PAIRS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "headings"),
        ("task,seed\n", "no episodes"),
        ("task,seed,seed\nL3-onboard,1,2\n", "More than one column"),
        ("task,seed\nL3-onbord,1\n", "Line 2.*L3-onboard"),
        ('sep=;\ntask;seed;note\nL3-onboard;1;"a\nb"\nL3-onbord;1\n', "Line 5.*L3-onboard"),
        ("task,seed\nL3-onboard\n", "Line 2: The seed ''"),
        ("task,seed\nL3-onboard,1,000,001\n", "Line 2 has more cells"),
        ("task,seed\nL3-onboard,1E+06\n", "not a whole number"),
        ("task,seed\nL3-onboard,1.5\n", "not a whole number"),
        ("task,seed\nL3-onboard,-1\n", "not a whole number"),
        ("task,seed\nL3-onboard,7.000\n", "could be 7 or 7000"),
        ('{"task": "L3-onboard", "seed": true}', "not a whole number"),
        ('{"task": "L3-onboard", "seed": 1}\n[1]', "Line 2 should look like"),
        (b"PK\x03\x04", "Save it as CSV"),
    ],
)
def test_what_is_unclear_is_refused(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)
