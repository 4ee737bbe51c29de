"""Train the reader's weights from a folder of clones, each named `owner+name`.

    python training/train.py CLONES WORK

A small transformer learns the labels, and then answers for every statement of the training
repositories. The reader learns from both. The tuning part sets its thresholds. WORK keeps the
transformer's answers between runs: empty it after a change to the labels or examples.yaml.
"""

import argparse
import json
import random
import struct
from collections import Counter
from pathlib import Path

import dataset
import torch
import transformers
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from eidos.prose import reader
from eidos.prose.features import features_of

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, FEATURES = 24, 100_000
LABEL_REPEATS, EXAMPLE_REPEATS = 3, 22
RULE_PRECISION, SAFEGUARD_RECALL = 0.91, 0.75
QUESTIONS = dataset.QUESTIONS


def fit(model, rate, batches, passes):
    """Train a model on batches of (inputs, answers), at a rate that rises and then falls."""
    optimiser = torch.optim.AdamW(rate, fused=True)
    steps = len(batches) * passes
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 50, 1 - step / steps)
    )
    for _ in range(passes):
        for inputs, answers in random.sample(batches, len(batches)):
            is_known = ~answers.isnan()
            loss = cross_entropy(model(inputs), answers.nan_to_num(), is_known.float())
            (loss * len(QUESTIONS)).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
    model.eval()


def chunks(items, size):
    """Cut a list into lists of one size."""
    return [items[start : start + size] for start in range(0, len(items), size)]


class Teacher(torch.nn.Module):
    """A pretrained transformer with one output for each question."""

    def __init__(self):
        super().__init__()
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(TEACHER)
        self.body = transformers.AutoModel.from_pretrained(TEACHER)
        self.body.embeddings.word_embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(self.body.config.hidden_size, len(QUESTIONS))

    def encode(self, seen):
        """Turn what is seen of a statement into tokens."""
        text, shape, governors = seen
        context = " > ".join(governor.text[-90:] for governor in governors[-2:])
        return self.tokenizer(f"{shape}: {text[:400]}", context, truncation=True, max_length=80)

    def forward(self, encoded):
        """Give the log odds of each answer."""
        with torch.autocast("cpu", torch.bfloat16):
            states = self.body(**self.tokenizer.pad(encoded, return_tensors="pt"))
        return self.head(states.last_hidden_state[:, 0].float())


def teach(known, unknown):
    """Train the teacher, and give its log odds for the statements that have no labels."""
    teacher = Teacher()
    pairs = [(teacher.encode(seen), answers) for seen, answers in known]
    pairs.sort(key=lambda pair: len(pair[0]["input_ids"]) + 8 * random.random())
    answers = torch.tensor([answers for _, answers in pairs]).float()
    teacher.head.bias.data = answers.mean(0).logit()
    batches = list(zip(chunks([pair[0] for pair in pairs], 32), answers.split(32), strict=True))
    rates = [(teacher.body, 1.5e-4), (teacher.head, 2e-3)]
    fit(teacher, [{"params": part.parameters(), "lr": lr} for part, lr in rates], batches, 3)
    encoded = list(map(teacher.encode, unknown))
    order = sorted(range(len(encoded)), key=lambda index: len(encoded[index]["input_ids"]))
    odds = torch.empty(len(encoded), len(QUESTIONS))
    with torch.inference_mode():
        for batch in chunks(order, 32):
            odds[batch] = teacher([encoded[index] for index in batch])
    return odds


class Student(torch.nn.Module):
    """The reader, in floating point."""

    def __init__(self):
        super().__init__()
        self.rows = torch.nn.EmbeddingBag(FEATURES, WIDTH, mode="sum")
        torch.nn.init.normal_(self.rows.weight, std=0.01)
        self.head = torch.nn.Linear(WIDTH, len(QUESTIONS))

    def forward(self, bags):
        """Give the log odds of each answer. In training, some features are hidden."""
        rows, offsets = bags
        kept = torch.nn.functional.dropout(torch.ones(len(rows)), 0.15, self.training)
        return self.head(self.rows(rows, offsets, kept).relu())


def keys_of(seen):
    """List the keys of a statement's features."""
    return sorted(map(reader.key_of, features_of(*seen)))


def bags_of(statements, rows):
    """Pack the statements' keys as `EmbeddingBag` takes them."""
    bags = [[rows[key] for key in keys if key in rows] for keys in statements]
    offsets = torch.tensor([0, *map(len, bags[:-1])]).cumsum(0)
    return torch.tensor([row for bag in bags for row in bag]), offsets


def learn(pairs):
    """Train the reader on (keys, answers). Give it with the row of each key that it knows."""
    counts = Counter(key for keys, _ in pairs for key in keys)
    rows = {key: row for row, key in enumerate(sorted(dict(counts.most_common(FEATURES))))}
    random.shuffle(pairs)
    batches = [
        (bags_of([keys for keys, _ in batch], rows), torch.tensor([a for _, a in batch]).float())
        for batch in chunks(pairs, 256)
    ]
    student = Student()
    fit(student, [{"params": student.parameters(), "lr": 4e-3, "weight_decay": 0.1}], batches, 5)
    return student, rows


def set_thresholds(student, rows, tuning):
    """Shift two biases, so that odds above 0 give the precision and recall that are aimed at."""
    odds = student(bags_of([keys_of(statement.seen) for statement, _ in tuning], rows))
    answers = torch.tensor([answers for _, answers in tuning])
    rule, safeguard = QUESTIONS.index("rule"), QUESTIONS.index("safeguard")
    ranked, order = odds[:, rule].sort(descending=True)
    precision = answers[order, rule].cumsum(0) / torch.arange(1, len(order) + 1)
    student.head.bias[rule] -= ranked[precision >= RULE_PRECISION].min()
    true = odds[answers[:, safeguard], safeguard]
    student.head.bias[safeguard] -= true.quantile(1 - SAFEGUARD_RECALL)


def write_weights(student, rows):
    """Round the weights to whole numbers, and write them into the package."""
    unit = 127 / student.rows.weight.abs().max().item()
    table = (student.rows.weight * unit).round().to(torch.int8)
    head = torch.column_stack([student.head.bias * unit, student.head.weight])
    questions = dict(zip(QUESTIONS, (head * 1000).round().long().tolist(), strict=True))
    header = {"version": 1, "features": len(rows), "width": WIDTH, "scale": round(unit * 1000)}
    line = json.dumps({**header, "questions": questions}).encode() + b"\n"
    keys = struct.pack(f"<{len(rows)}I", *rows)
    reader.WEIGHTS.write_bytes(line + keys + table[: len(rows)].numpy().tobytes())


def without_safeguard(answers):
    """Leave open whether a statement is a safeguard."""
    return [torch.nan if q == "safeguard" else a for q, a in zip(QUESTIONS, answers, strict=True)]


def seed():
    """Make what follows the same in every run."""
    random.seed(0)
    torch.manual_seed(0)


def main():
    """Train the teacher unless WORK has its answers, and then the reader."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    torch.set_num_threads(2)
    known = [(s.seen, answers) for s, answers in dataset.labelled(options.clones, "train")]
    examples, corrections = (
        [(statement.seen, answers) for statement, answers in dataset.examples(name)]
        for name in ("examples.yaml", "corrections.yaml")
    )
    unknown = list(dict.fromkeys(s.seen for s in dataset.unlabelled(options.clones)))
    # A short prompt has no headings, so some statements are also shown without theirs.
    unknown += [(text, "sentence", ()) for text, _, _ in unknown[::8]]
    taught = options.work / "teacher.pt"
    if not taught.exists():
        seed()
        options.work.mkdir(parents=True, exist_ok=True)
        torch.save(teach(known + 2 * examples, unknown), taught)
    guessed = list(zip(unknown, torch.load(taught).sigmoid().tolist(), strict=True))
    seed()
    pairs = guessed + LABEL_REPEATS * (known + examples + corrections)
    # So many of the examples are safeguards that any short sentence would come to look like one.
    pairs += EXAMPLE_REPEATS * [(seen, without_safeguard(a)) for seen, a in examples + corrections]
    student, rows = learn([(keys_of(seen), answers) for seen, answers in pairs])
    with torch.no_grad():
        set_thresholds(student, rows, dataset.labelled(options.clones, "tune"))
        write_weights(student, rows)


if __name__ == "__main__":
    main()
