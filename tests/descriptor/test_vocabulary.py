import pytest

from eidos import AgentValidationError, VocabularyRegistry, load_vocabularies

BUILTIN = VocabularyRegistry.builtin()


@pytest.mark.parametrize(
    ("casehub", "word", "value"),
    [
        ("casehub-slot", "judge", "reviewer"),
        ("svo", "actor", "performer"),
        ("conscientiousness", "Risk-Averse", "conservative"),
        ("thomas-kilmann", "deferring", "accommodating"),
        ("belbin", "cf", "completer-finisher"),
        ("capability", "sast-review", "sast-review"),
    ],
)
def test_casehub_uris_and_aliases_resolve(casehub, word, value):
    assert BUILTIN.term(f"urn:casehub:vocab:{casehub}", word).value == value


def test_every_builtin_term_has_a_label_and_a_description():
    terms = [term for vocabulary in BUILTIN for term in vocabulary.terms]
    assert len(terms) == 41
    assert all(term.label and term.description for term in terms)


def test_a_match_holds_both_ways():
    slot, svo = "urn:eidos:vocab:slot", "urn:eidos:vocab:svo"
    assert BUILTIN.equivalent(svo, "evaluator", slot).value == "reviewer"
    assert BUILTIN.equivalent(slot, "executor", svo).value == "performer"
    assert BUILTIN.equivalent(slot, "supervisor", svo) is None


def test_a_users_terms_can_hang_under_builtin_ones(write):
    path = write(
        "terms.yaml",
        """
        uri: urn:shop
        version: 1.10
        terms:
          - {value: sql-review, parents: ["urn:eidos:vocab:capability#code-review"]}
          - {value: no, specializes: [sql-review]}
        """,
    )
    registry = load_vocabularies(path)
    assert registry.get("urn:shop").version == "1.10"
    assert registry.ancestors(("urn:shop", "no"))["urn:eidos:vocab:capability", "code-review"] == 2
    assert BUILTIN.get("urn:shop") is None


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ("[{value: a, parents: [b]}, {value: b, parents: [a]}]", "2:29: .*its own ancestor"),
        ("[review, {value: a, parents: [reveiw]}]", "2:37: .*Did you mean 'review'"),
        ("[a, {value: b, aliases: [A]}]", "2:12: .*repeats the word 'A'"),
        ("[{value: a, lable: b}]", "2:20: .*Did you mean 'label'"),
    ],
)
def test_a_faulty_vocabulary_is_refused_at_its_place(write, terms, message):
    with pytest.raises(AgentValidationError, match=f"terms.yaml:{message}"):
        load_vocabularies(write("terms.yaml", f"uri: urn:x\nterms: {terms}"))
