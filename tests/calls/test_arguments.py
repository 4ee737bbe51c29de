import subprocess
import sys

import pytest

from eidos.calls import arguments
from eidos.calls.arguments import arguments_match, pattern_faults


@pytest.mark.parametrize(
    ("wanted", "fitting", "other", "unclear"),
    [
        (12, [12, 12.0, "12", "12.00"], [13, "twelve", None, True], [[12], {"a": 12}]),
        ("1.10", ["1.10"], ["1.1"], []),
        (True, [True, "true"], [1, False], []),
        (None, [None], [0, "", []], []),
        ({"gt": 100}, [100.5, "900", "1e3"], [100, -900, None], ["$900", "NaN", [900], {"a": 900}]),
        ({"ge": 1, "le": 5}, [1, 5], [0, 6], [True]),
        ({"lt": "0.1"}, [0.09], [0.1], []),
        ({"ne": "EUR"}, ["USD", None], ["EUR"], [["EUR"]]),
        ({"in": [1, "a"]}, ["1", "a"], [2, "A"], [["a"]]),
        ({"gte": 100}, [], [], [900]),
        ({"total": {"gt": 1}}, [{"total": 2, "id": 1}], [{"total": 1}, {}], ['{"total": 2}']),
        ({"in": "inbox"}, [{"in": "inbox"}], [{"in": "sent"}], []),
        ([1, {"gt": 1}], [[1, 2]], [[1], [1, 1], [2, "many"]], [[1, "many"], 1]),
    ],
)
def test_a_value_fits_does_not_or_cannot_be_compared(wanted, fitting, other, unclear):
    for values, answer in ((fitting, True), (other, False), (unclear, None)):
        found = [arguments_match({"a": value}, {"a": wanted}) for value in values]
        assert found == [answer] * len(values)


def test_an_argument_that_is_absent_fits_nothing_and_may_be_named_like_an_operator():
    assert arguments_match({}, {"a": {"ne": 1}}) is False
    assert arguments_match({"in": "a", "b": 1}, {"in": "a"}) is True


@pytest.mark.parametrize(
    ("wanted", "schema", "words"),
    [
        ({"gte": 1}, {"type": "number"}, "gte is no operator"),
        ({"gt": 1, "max": 2}, None, "max is no operator"),
        ({"gt": "much"}, None, "takes a number"),
        ({"a": {"in": "abc"}}, None, "takes a list"),
        ("> 100", {"type": "integer"}, "is no number"),
        ("eur", {"enum": ["EUR"]}, "is none of"),
    ],
)
def test_a_pattern_that_could_never_fit_is_told(wanted, schema, words):
    (fault,) = pattern_faults(wanted, schema)
    assert words in fault


def test_the_source_runs_with_the_standard_library_alone():
    subprocess.run([sys.executable, "-I", "-S", arguments.__file__], check=True, timeout=60)
