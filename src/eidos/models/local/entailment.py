"""A DeBERTa-v3 entailment model run with numpy, which spares an install of torch."""

import functools
import json
import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from eidos.errors import EidosError
from eidos.extras import needs_extra
from eidos.models.local.hub import encoder, model_file

Matrix = NDArray[np.float32]
TUNING = Path(__file__).with_name("entailment.bin")
"""What the default model learned from rewrites of prompts: two factors for each changed matrix."""


class EntailmentModel:
    """Gives the probability that one text follows from another."""

    def __init__(self, model: str) -> None:
        with needs_extra("semantic", "The nli checker"):
            from safetensors.numpy import load_file

        paths = [model_file(model, "config.json")]
        try:
            config = json.loads(paths[0].read_text("utf-8"))
            if config["model_type"] != "deberta-v2" or not config["share_att_key"]:
                raise ValueError("another architecture")
            labels = {name.lower(): int(number) for number, name in config["id2label"].items()}
            self._entailment = labels["entailment"]
            self._heads: int = config["num_attention_heads"]
            self._buckets: int = config["position_buckets"]
            self._epsilon: float = config["layer_norm_eps"]
            self.window: int = config["max_position_embeddings"]
            paths += (model_file(model, name) for name in ("tokenizer.json", "model.safetensors"))
            self._tokenizer = encoder(paths[1])
            self._weights = {
                name.removeprefix("deberta."): values.astype(np.float32, copy=False)
                for name, values in load_file(paths[2]).items()
            }
            self.is_tuned = self._tune(load_file(TUNING))
            self._layers = [self._layer(number) for number in range(config["num_hidden_layers"])]
        except EidosError:
            raise
        except Exception as error:  # The two Rust libraries raise bare exceptions.
            raise EidosError(
                f"{model!r} cannot be used for entailment ({error}). Name a DeBERTa-v3 model that "
                "was trained for NLI, with config.json, tokenizer.json and model.safetensors."
            ) from None

    def probability(self, premise: str, hypothesis: str) -> float | None:
        """How likely the hypothesis is to follow. None if the two overflow the model's window."""
        tokens = self._tokenizer(premise, hypothesis)
        if len(tokens) > self.window:
            return None
        states = self._norm(
            self._weights["embeddings.word_embeddings.weight"][tokens], "embeddings"
        )
        distances = self._distances(len(tokens))
        for prefix, by_query, by_key in self._layers:
            mixed = self._attend(states, f"{prefix}.attention.self", distances, by_query, by_key)
            states = self._add(states, mixed, f"{prefix}.attention.output")
            inner = _gelu(self._dense(states, f"{prefix}.intermediate.dense"))
            states = self._add(states, inner, f"{prefix}.output")
        logits = self._dense(_gelu(self._dense(states[0], "pooler.dense")), "classifier")
        return float(_softmax(logits)[self._entailment])

    def knows(self, word: str) -> bool:
        """Whether a word is in the model's vocabulary, and need not be spelt from pieces."""
        return len(self._tokenizer(word)) == len(self._tokenizer("a"))

    def _tune(self, tuning: dict[str, Matrix]) -> bool:
        """Add the learned differences, if this is the model that they were learned for."""
        mark, own = tuning.pop("classifier.bias"), self._weights["classifier.bias"]
        if mark.shape != own.shape or not np.allclose(mark, own, rtol=0.01):
            return False
        for name in {key.rpartition(".")[0] for key in tuning}:
            up, down = (tuning[f"{name}.{side}"].astype(np.float32) for side in ("up", "down"))
            self._weights[f"{name}.weight"] = self._weights[f"{name}.weight"] + up @ down
        return True

    def _layer(self, number: int) -> tuple[str, Matrix, Matrix]:
        """A layer's name, and each relative position as its queries and as its keys see it."""
        prefix = f"encoder.layer.{number}"
        positions = self._norm(self._weights["encoder.rel_embeddings.weight"], "encoder")
        query, key = (
            self._split(self._dense(positions, f"{prefix}.attention.self.{kind}_proj"))
            for kind in ("query", "key")
        )
        return prefix, query, key

    def _distances(self, length: int) -> NDArray[np.intp]:
        """Each pair of tokens' bucket: one for each near distance, then logarithmic."""
        near = self._buckets // 2
        offsets = np.subtract.outer(np.arange(length), np.arange(length))
        growth = np.log(np.maximum(abs(offsets), near) / near) / math.log((self.window - 1) / near)
        far = np.sign(offsets) * (np.ceil(growth * (near - 1)) + near)
        buckets = np.where(abs(offsets) <= near, offsets, far).astype(np.intp) + self._buckets
        return np.clip(buckets, 0, 2 * self._buckets - 1)

    def _attend(
        self,
        states: Matrix,
        name: str,
        distances: NDArray[np.intp],
        by_query: Matrix,
        by_key: Matrix,
    ) -> Matrix:
        query, key, value = (
            self._split(self._dense(states, f"{name}.{kind}_proj"))
            for kind in ("query", "key", "value")
        )
        used = slice(distances.min(), distances.max() + 1)
        buckets, tokens = distances - used.start, np.arange(len(states))
        scores = query @ key.mT
        scores += (query @ by_key[:, used].mT)[:, tokens[:, None], buckets]
        scores += (key @ by_query[:, used].mT)[:, tokens[None, :], buckets]
        mixed = _softmax(scores / math.sqrt(3 * query.shape[-1])) @ value
        return mixed.swapaxes(0, 1).reshape(states.shape)

    def _add(self, states: Matrix, update: Matrix, name: str) -> Matrix:
        return self._norm(states + self._dense(update, f"{name}.dense"), name)

    def _split(self, states: Matrix) -> Matrix:
        return states.reshape(len(states), self._heads, -1).swapaxes(0, 1)

    def _dense(self, states: Matrix, name: str) -> Matrix:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, states: Matrix, name: str) -> Matrix:
        spread = np.sqrt(states.var(-1, keepdims=True) + self._epsilon)
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        result: Matrix = (states - states.mean(-1, keepdims=True)) / spread * scale + shift
        return result


entailment_model = functools.lru_cache(maxsize=2)(EntailmentModel)
"""Gives the model with this hub name or folder, loaded once."""


def _softmax(scores: Matrix) -> Matrix:
    powers = np.exp(scores - scores.max(-1, keepdims=True))
    result: Matrix = powers / powers.sum(-1, keepdims=True)
    return result


def _gelu(values: Matrix) -> Matrix:
    # numpy has no erf. This tanh form is within 0.0005 of the exact function.
    inner = math.sqrt(2 / math.pi) * (values + 0.044715 * values * values * values)
    result: Matrix = 0.5 * values * (1 + np.tanh(inner))
    return result
