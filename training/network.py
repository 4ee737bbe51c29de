"""The network that Eidos ships, in floating point: how it is trained, and written to its file."""

import json
import random
import struct
from collections import Counter

import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from eidos.prose.reader import hashes_of


def seed():
    """Make what follows the same in every run."""
    random.seed(0)
    torch.manual_seed(0)


def answers_in(rows):
    """Pack rows of answers. One that is None is unknown, and teaches nothing."""
    return torch.tensor([[torch.nan if a is None else float(a) for a in row] for row in rows])


def fit(model, rate, batches, passes, weights=1.0):
    """Train a model on batches of (inputs, answers), at a rate that rises and then falls."""
    optimiser = torch.optim.AdamW(rate, fused=True)
    steps = len(batches) * passes
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 50, 1 - step / steps)
    )
    for _ in range(passes):
        for inputs, answers in random.sample(batches, len(batches)):
            is_known = ~answers.isnan()
            loss = cross_entropy(model(inputs), answers.nan_to_num(), is_known * weights)
            (loss * answers.shape[1]).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
    model.eval()


def chunks(items, size):
    """Cut a list into lists of one size."""
    return [items[start : start + size] for start in range(0, len(items), size)]


class Network(torch.nn.Module):
    """One hidden layer over the commonest features of some examples."""

    def __init__(self, examples, most, width, questions):
        super().__init__()
        counts = Counter(key for features in examples for key in hashes_of(sorted(features)))
        keys = sorted(key for key, count in counts.most_common(most) if count > 2)
        self.places, self.questions = {key: place for place, key in enumerate(keys)}, questions
        self.rows = torch.nn.EmbeddingBag(len(keys), width, mode="sum")
        torch.nn.init.normal_(self.rows.weight, std=0.01)
        self.head = torch.nn.Linear(width, len(questions))

    def bags_of(self, examples):
        """Pack the examples' features as `EmbeddingBag` takes them."""
        keys = (sorted(hashes_of(features)) for features in examples)
        bags = [[self.places[key] for key in bag if key in self.places] for bag in keys]
        offsets = torch.tensor([0, *map(len, bags[:-1])]).cumsum(0)
        return torch.tensor([row for bag in bags for row in bag]), offsets

    def forward(self, bags):
        """Give the log odds of each answer. In training, some features are hidden."""
        rows, offsets = bags
        kept = torch.nn.functional.dropout(torch.ones(len(rows)), 0.15, self.training)
        return self.head(self.rows(rows, offsets, kept).relu())

    def learn(self, pairs, passes, decay, weights=1.0):
        """Train on (features, answers). `weights` says how much each question counts."""
        batches = [
            (self.bags_of([pair[0] for pair in batch]), answers_in(pair[1] for pair in batch))
            for batch in chunks(random.sample(pairs, len(pairs)), 256)
        ]
        rate = {"params": self.parameters(), "lr": 4e-3, "weight_decay": decay}
        fit(self, [rate], batches, passes, weights)
        self.requires_grad_(False)

    def write(self, path, **more):
        """Round the weights to whole numbers, and write them with any more keys."""
        unit = 127 / self.rows.weight.abs().max().item()
        table = (self.rows.weight * unit).round().to(torch.int8)
        head = torch.column_stack([self.head.bias * unit, self.head.weight])
        header = {
            "version": 1,
            "features": len(table),
            "width": table.shape[1],
            "scale": round(unit * 1000),
            "questions": dict(
                zip(self.questions, (head * 1000).round().long().tolist(), strict=True)
            ),
        }
        keys = struct.pack(f"<{len(table)}I", *self.places)
        path.write_bytes(
            json.dumps(header | more).encode() + b"\n" + keys + table.numpy().tobytes()
        )
