import fuzzing
import fuzzing_prompts
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

TARGETS = fuzzing.TARGETS | fuzzing_prompts.TARGETS
CLAIMS = {claim: inputs for target in TARGETS.values() for claim, inputs in target.claims.items()}


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.__name__)
@settings(max_examples=50)
@given(st.data())
def test_a_claim_holds(claim, data):
    claim(*map(data.draw, CLAIMS[claim]))
