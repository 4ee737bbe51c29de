"""Tune the `nli` checker's model on the questions that `verify` asks of it.

    python training/train_checker.py

It learns from rewrites/, but for tune.txt. Only a small difference of low rank is learned for each
matrix, and only that is shipped.
"""

import functools
import math
import random
import re
import sys
from pathlib import Path

import dataset
import torch
import transformers
from network import chunks, seed
from safetensors.torch import save_file
from torch.nn import functional

import eidos
from eidos.models.local.entailment import TUNING
from eidos.prose.checkers import NLI_MODEL
from eidos.prose.wording import kin, words_of

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
from rewrites import read_rewrites

FOLDER = Path(__file__).with_name("rewrites")
RANK, FROZEN, LONGEST = 8, 3, 120
MATRICES = (
    *("attention.self.query_proj", "attention.self.value_proj", "attention.output.dense"),
    *("intermediate.dense", "output.dense"),
)
# The share of true pairs and of each kind of defect to learn from. Numbers are mostly code's.
SHARES = {"true": 0.9, "foreign": 0.5, "number": 0.4, "negated": 0.4, "unit": 0.6}


class Recorder:
    """A checker that agrees with all, and keeps what it was asked."""

    name, identity, is_small = "recorder", None, True

    def __init__(self):
        self.asked = []

    async def support(self, statements, evidence):
        """Note a question."""
        self.asked.append((evidence[0], statements[0].text))
        return evidence[:1]


def questions(agent, text):
    """List what `verify` asks about a text, and tell whether code lets the text pass."""
    recorder = Recorder()
    return recorder.asked, bool(eidos.verify(agent, text, checker=recorder, strict=True))


def stems(text):
    """Give a text's words, with one for all synonyms."""
    return {kin(word) for word in words_of(text) if word.is_content or word.is_number}


def refuted(rewrite, edit, fresh):
    """Pick from the questions that a defect brings those whose answer is surely no."""
    end = edit.start + len(edit.old) + len(edit.text) - len(rewrite.text)
    near = " ".join(edit.text[max(edit.start - 8, 0) : end + 8].split("\n")[0].split()[1:-1])
    of_sentences = [pair for pair in fresh if near and near in pair[1]]
    of_claims = [pair for pair in fresh if pair[1].rstrip(".")[-25:] not in edit.text]
    around = stems(rewrite.text[max(edit.start - 30, 0) : edit.start + len(edit.old) + 30])
    scores = [len(around & stems(c)) + 2 * len(stems(edit.old) & stems(c)) for _, c in of_claims]
    if edit.kind != "omitted" and len(of_sentences) == 1:
        yield of_sentences[0]
    best, second, *_ = sorted([*scores, 0, 0], reverse=True)
    if edit.kind != "invented" and best > second + (len(scores) > 1):
        yield of_claims[scores.index(best)]


def invented(rewrite, foreign):
    """Give the questions about a statement from elsewhere, put into a rewrite."""
    end = random.choice([*re.finditer(r"(?<=\.)(?= |$)", rewrite.text), None])
    head, tail = (
        (rewrite.text[: end.start()], rewrite.text[end.start() :])
        if end
        else (f"{rewrite.text}\n\n", "")
    )
    if end and random.random() < 0.3:
        head, foreign = (
            f"{head[:-1]}{random.choice([', and', ';'])}",
            foreign[0].lower() + foreign[1:],
        )
    asked, _ = questions(rewrite.agent, f"{head} {foreign}{tail}")
    return [pair for pair in asked if foreign in pair[1]]


@functools.cache
def statements():
    """List the short statements of the cases in edits/."""
    cases = dataset.written_cases(*dataset.READ)
    texts = (text for _, first, edits in cases for text in (first, *(new for _, new in edits)))
    return sorted({text for text in texts if re.fullmatch(r"[A-Z][a-z ,']{5,55}\.", text)})


def labelled(path):
    """Give each question about a file's rewrites, with its kind: `true`, or the defect's."""
    kinds = {}
    for rewrite in read_rewrites(path):
        true, _ = questions(rewrite.agent, rewrite.text)
        kinds |= dict.fromkeys(true, "true")
        for foreign in random.sample(statements(), 2):
            kinds |= dict.fromkeys(invented(rewrite, foreign), "foreign")
        for edit in rewrite.edits:
            fresh = [pair for pair in questions(rewrite.agent, edit.text)[0] if pair not in true]
            for pair in refuted(rewrite, edit, fresh):
                kinds.setdefault(pair, edit.kind or "true")
    return kinds


class Tuned(torch.nn.Module):
    """The model, with a learned difference for some matrices."""

    def __init__(self):
        super().__init__()
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(NLI_MODEL)
        model = transformers.AutoModelForSequenceClassification.from_pretrained(NLI_MODEL)
        self.weights = {
            name.removeprefix("deberta."): values.bfloat16()
            for name, values in model.state_dict().items()
        }
        names = [f"encoder.layer.{n}.{matrix}" for n in range(FROZEN, 12) for matrix in MATRICES]
        self.factors = {}
        for name in (*names, "pooler.dense"):
            rows, columns = self.weights[f"{name}.weight"].shape
            down = torch.randn(RANK, columns) / math.sqrt(columns)
            self.factors[name] = torch.zeros(rows, RANK).requires_grad_(), down.requires_grad_()

    def dense(self, states, name):
        """Apply a matrix, and its difference if it has one."""
        result = functional.linear(
            states, *(self.weights[f"{name}.{p}"] for p in ("weight", "bias"))
        )
        if name in self.factors:
            up, down = self.factors[name]
            result = result + states @ down.T.bfloat16() @ up.T.bfloat16()
        return result

    def norm(self, states, name):
        """Normalise each token's state."""
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, scale.shape, scale, shift, 1e-7)

    def forward(self, tokens):
        """Give the log odds that each pair follows. All have one length, of at most `LONGEST`."""
        size, length = tokens.shape
        states = self.norm(self.weights["embeddings.word_embeddings.weight"][tokens], "embeddings")
        positions = self.weights["encoder.rel_embeddings.weight"][256 - length : 256 + length]
        positions = self.norm(positions, "encoder")[None]
        offsets = torch.arange(length)[:, None] - torch.arange(length) + length
        for number in range(12):
            layer = f"encoder.layer.{number}"

            def heads(states, kind, layer=layer):
                projected = self.dense(states, f"{layer}.attention.self.{kind}_proj")
                return projected.unflatten(-1, (12, 64)).transpose(1, 2)

            query, key, value = (heads(states, kind) for kind in ("query", "key", "value"))
            to_places = (query @ heads(positions, "key").mT).gather(
                -1, offsets.expand(size, 12, -1, -1)
            )
            from_places = (key @ heads(positions, "query").mT).gather(
                -1, offsets.T.expand(size, 12, -1, -1)
            )
            scores = (query @ key.mT + to_places + from_places.mT) / math.sqrt(3 * 64)
            mixed = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
            if number == 11:  # Only the first token is read.
                states, mixed = states[:, :1], mixed[:, :1]
            output = f"{layer}.attention.output"
            states = self.norm(states + self.dense(mixed, f"{output}.dense"), output)
            inner = functional.gelu(self.dense(states, f"{layer}.intermediate.dense"))
            states = self.norm(
                states + self.dense(inner, f"{layer}.output.dense"), f"{layer}.output"
            )
        pooled = functional.gelu(self.dense(states[:, 0], "pooler.dense"))
        logits = self.dense(pooled, "classifier").float()
        return logits[:, 0] - logits[:, 1:].logsumexp(-1)

    def batches(self, pairs):
        """Group pairs by their number of tokens, so that none needs padding."""
        groups = {}
        for pair in pairs:
            tokens = self.tokenizer(*pair)["input_ids"]
            groups.setdefault(len(tokens), []).append((pair, tokens))
        return [
            ([pair for pair, _ in batch], torch.tensor([tokens for _, tokens in batch]))
            for length, group in groups.items()
            if length <= LONGEST
            for batch in chunks(group, 16)
        ]

    def learn(self, kinds, rate=1e-3):
        """Train for one pass."""
        pairs = [pair for pair, kind in kinds.items() if random.random() < SHARES.get(kind, 1)]
        batches = self.batches(random.sample(pairs, len(pairs)))
        factors = [factor for both in self.factors.values() for factor in both]
        optimiser = torch.optim.AdamW(factors, rate)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / 20, 1 - step / len(batches))
        )
        for step, (pairs, tokens) in enumerate(random.sample(batches, len(batches))):
            answers = torch.tensor([float(kinds[pair] == "true") for pair in pairs])
            loss = functional.binary_cross_entropy_with_logits(
                self(tokens), answers, reduction="sum"
            )
            (loss / 16).backward()
            torch.nn.utils.clip_grad_norm_(factors, 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            print(f"{step + 1} of {len(batches)}: {loss.item() / len(pairs):.3f}", flush=True)

    def write(self, path):
        """Write the factors, and a mark of the model that they belong to."""
        tensors = {"classifier.bias": self.weights["classifier.bias"].half()}
        for name, (up, down) in self.factors.items():
            tensors |= {f"{name}.up": up.detach().half(), f"{name}.down": down.detach().half()}
        save_file(tensors, path)


def main():
    """Tune the model, and write the difference."""
    seed()
    torch.set_num_threads(2)
    kinds = {}
    for path in sorted(FOLDER.glob("*.txt")):
        kinds |= labelled(path) if path.stem != "tune" else {}
    model = Tuned()
    model.learn(kinds)
    model.write(TUNING)


if __name__ == "__main__":
    main()
