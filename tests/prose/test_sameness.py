import pytest
from hypothesis import given
from hypothesis import strategies as st

from eidos.prose.sameness import same_statement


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
        ("Copy rows from Oslo to Rome.", "Copy rows to Rome from Oslo."),
        ("Send it to the bank within 7 days.", "Send it, within 7 days, to the bank."),
        ("Send it to the bank within 7 days.", "Within 7 days you send it to the bank."),
        ("Keep waste below 15 doses per depot.", "Keep waste per depot below 15 doses."),
        ("Enter every filing in the register.", "Enter in the register every filing."),
        ("Tell the buyer and the seller.", "Tell both the buyer and the seller."),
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
        ("Drop files over 2 GB.", "Drop files over 2 Gb."),
        ("Copy rows from Oslo to Rome.", "Copy rows to Oslo from Rome."),
        ("Copy rows from Oslo to Rome and Bern.", "Copy rows to Rome from Oslo and Bern."),
        ("Copy from a disk to a tape in Rome.", "Copy to a tape from a disk in Rome."),
        ("Move files over 5 GB from disks.", "Move files from disks over 5 GB."),
        (
            "Send mail received within 2 days to Legal.",
            "Send mail received to Legal within 2 days.",
        ),
        ("Use logs from servers to find errors.", "Use logs to find errors from servers."),
        ("Send logs from hosts in every zone to us.", "Send logs from hosts to us in every zone."),
        ("Test both the eyes and the nose.", "Test the eyes and the nose."),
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
