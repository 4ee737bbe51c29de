"""Sentence embeddings from a local ONNX model."""

import functools
import hashlib
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from eidos.errors import EidosError
from eidos.extras import needs_extra
from eidos.models.local.hub import encoder, model_file

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

Vectors = NDArray[np.float32]

_MAX_TOKENS = 256
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_loading = threading.Lock()


class Embedder(Protocol):
    """Turns texts into vectors whose dot product is their similarity. Safe for threads."""

    @property
    def name(self) -> str:
        """Stored vectors are kept under it, so another model needs another name."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text."""


class OnnxEmbedder:
    """A sentence-transformers model, exported to ONNX, whose token vectors are averaged."""

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        with needs_extra("semantic", "Routing by meaning"):
            import onnxruntime
            import tokenizers  # noqa: F401

        vocabulary, weights = model_file(model, "tokenizer.json"), _weights(model)
        with weights.open("rb") as file:  # The same in a folder and from the hub.
            self.name = hashlib.file_digest(file, "sha256").hexdigest()
        options = onnxruntime.SessionOptions()
        # One short text gains little from more threads, which spin while they wait.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(
                str(weights), options, providers=["CPUExecutionProvider"]
            )
            self._encode = encoder(vocabulary)
        except Exception as error:  # Neither library has a base class for its errors.
            raise EidosError(
                f"The embedding model {model!r} cannot be loaded ({type(error).__name__}). "
                "Delete its files and download them again."
            ) from None
        self._inputs = [node.name for node in self._session.get_inputs()]

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text, from its first 256 tokens."""
        # One at a time: a quantised model's vector for a text would depend on its batch.
        return np.array([self._vector(text) for text in texts], np.float32)

    def _vector(self, text: str) -> Vectors:
        *tokens, end = self._encode(text[: _MAX_TOKENS * 16])
        ids = np.array([[*tokens[: _MAX_TOKENS - 1], end]], np.int64)
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        mean: Vectors = states[0].mean(axis=0)
        return mean / np.linalg.norm(mean)


def _weights(model: str) -> Path:
    for name in _WEIGHTS[:-1]:
        with suppress(EidosError):
            return model_file(model, name)
    return model_file(model, _WEIGHTS[-1])


_loaded = functools.lru_cache(maxsize=2)(OnnxEmbedder)


def load_embedder(model: str = DEFAULT_MODEL) -> Embedder:
    """The model with this hub name or in this folder, loaded once for the process."""
    with _loading:
        return _loaded(model)
