import numpy as np
import pytest

from eidos import EidosError
from eidos.models.local.embedding import load_embedder


def test_like_texts_are_near_and_a_vector_does_not_depend_on_its_batch():
    texts = ["A dog barks.", "The hound is howling.", "File a tax return. " * 2000]
    vectors = load_embedder().embed(texts)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3
    assert (load_embedder().embed(texts[:1])[0] == vectors[0]).all()


def test_a_damaged_model_is_an_error_that_says_what_to_do(write, tmp_path):
    write("model.onnx", "no model")
    write("tokenizer.json", "{}")
    with pytest.raises(EidosError, match="download them again"):
        load_embedder(str(tmp_path))
