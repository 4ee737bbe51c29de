"""What must hold of the statement reader and of the comparison, for any prompt."""

from fuzzing import MARKDOWN, Target, joined, one_of, soup
from hypothesis import assume
from samples import text_at

from eidos import AgentDescriptor
from eidos.prose.sameness import same_statement
from eidos.prose.statements import read_prose
from eidos.workspace.review.comparing import review_descriptors

PROMPT = [
    *MARKDOWN,
    *("Never ", "Do not ", "must ", "unless ", ". ", "! ", "? ", ", ", "; ", '"', "e.g. ", " and "),
    *(" or ", "Example:", "**Rules:**", "<rules>", "</rules>", "<!--", "-->", "[x] ", "\u274c"),
]
_context = joined(
    one_of(
        *("retry", "refund", "the", "a", "an", "you", "orders", "days", "day", "euros", "times"),
        *("at most", "more than", "or less", "or more", "of", "per", "to", "within", "on", "if"),
        *("must", "never", "not", "only", "always", "and", "or", ",", ":", "(", ")", "$", "%"),
        *("3", "twenty", "hundred", "one", "-", "`x`", "src/a.py", "**", "<", "once", "half"),
    ),
    " ",
    most=6,
)
# No two of these have one value.
_numbers = one_of(
    *("0", "2", "5", "50", "0.5", "5.5", "-5", "5,000", "5,5", "1.2.3", "1.2", "5k", "5e3", "1/3"),
    *("four", "forty", "forty-four", "fourteen", "four hundred", "\u00be", "\u0667", "10\u00b2"),
    "102",
)
_negations = one_of("not", "never", "no", "don't", "cannot", "without", "nor", "NOT", "**not**")


def the_text_at_each_place_is_its_statement(text):
    for statement in read_prose(text).statements:
        assert text_at(text, statement.place) == statement.text


def another_number_is_another_statement(before, first, second, after):
    assume(first != second)
    assert not same_statement(f"{before} {first} {after}", f"{before} {second} {after}")


def one_more_negation_is_another_statement(before, negation, after):
    assert not same_statement(f"{before} deploy {after}", f"{before} {negation} deploy {after}")


def _changes(old, new):
    return review_descriptors(*(AgentDescriptor(name="A", briefing=text) for text in (old, new)))


def a_review_sees_a_changed_number_among_any_text(above, first, second, below):
    assume(first != second)
    rule = above + "\n\nNever refund more than {} euros.\n\n" + below
    assert _changes(rule.replace("{}", first), rule.replace("{}", second))


def a_review_of_any_text_with_itself_finds_nothing(text):
    assert not _changes(f"Go.\n\n{text}", f"Go.\n\n{text}\n")


TARGETS = {
    "statements": Target(
        {the_text_at_each_place_is_its_statement: (soup(PROMPT),)}, read_prose, PROMPT, 200_000
    ),
    "comparison": Target(
        {
            another_number_is_another_statement: (_context, _numbers, _numbers, _context),
            one_more_negation_is_another_statement: (_context, _negations, _context),
            a_review_sees_a_changed_number_among_any_text: (
                (soup(PROMPT), _numbers, _numbers, soup(PROMPT))
            ),
            a_review_of_any_text_with_itself_finds_nothing: (soup(PROMPT),),
        },
        lambda text: _changes(f"Go. {text}", "Stop. " + text.replace("a", "o").replace("7", "8")),
        PROMPT,
        190_000,
    ),
}
