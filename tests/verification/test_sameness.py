import pytest
from hypothesis import given
from hypothesis import strategies as st

from eidos.verification.sameness import same_statement


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("NEVER push to **main**.", "Do not push to main"),
        ("You must review the diffs.", "Always review a diff."),
        ("Check spelling, links and dates.", "Check dates, spelling and links."),
        ("If tests fail, stop the release.", "Stop the release if tests fail."),
        ("Refund at most $25.", "Refund twenty-five dollars or less."),
        ("Send a report every week.", "Send a report weekly."),
        ("Summarize the colors.", "Summarise the colours."),
    ],
)
def test_steps_that_keep_meaning(first, second):
    assert same_statement(first, second)
    assert same_statement(second, first)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Send data to the customer.", "Send data from the customer."),
        ("Page if payments fail or stall.", "Page if payments fail and stall."),
        ("Post every 15 minutes.", "Post within 15 minutes."),
        ("Refund up to $200.", "Refund $200."),
        ("Refund under $200.", "Refund at most $200."),
        ("Delete all logs.", "Delete logs."),
        ("Wait 5 minutes.", "Wait 5 seconds."),
        ("List orders that ship.", "List orders that shipped."),
        ("The owner pays the tenant.", "The tenant pays the owner."),
        ("Build, then test.", "Test, then build."),
        ("Edit only src/a.py.", "Edit only src/b.py."),
        ("Nor deploy.", "Deploy."),
        ("Use --force.", "Use force."),
        ("Keep it at -5 degrees.", "Keep it at 5 degrees."),
        ("Ship to the US.", "Ship to us."),
    ],
)
def test_any_other_difference_counts(first, second):
    assert not same_statement(first, second)


@given(
    st.lists(
        st.sampled_from(["send", "logs", "to", "from", "vendors", "not", "every", "5", "before"]),
        min_size=2,
        unique=True,
    ),
    st.data(),
)
def test_with_no_list_no_word_can_move_or_go(words, data):
    moved = data.draw(st.permutations(words).filter(lambda order: order != words))
    assert not same_statement(" ".join(words), " ".join(moved))
    assert not same_statement(" ".join(words), " ".join(words[1:]))
