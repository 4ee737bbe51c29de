"""Train the reader's weights from a folder of clones, each named `owner+name`.

    python training/train.py CLONES WORK

A small transformer learns the labels, and then answers for every statement of the training
repositories. The reader learns from both. The tuning part sets its thresholds. WORK keeps the
transformer's answers between runs: empty it after a change to the labels.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

import dataset
import torch
import transformers
from network import Network, answers_in, chunks, fit, seed

from eidos.prose import reader
from eidos.prose.features import context_of, features_of, tokens_of

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
GUESSES = 200_000
WIDTH, FEATURES = 48, 56_000
LABEL_REPEATS, CASE_REPEATS, EXAMPLE_REPEATS = 1, 2, 12
RULE_PRECISION, SAFEGUARD_RECALL = 0.91, 0.85
UNCUED = 0.02
PASSES, DECAY = 9, 0.3
WEIGHTS = {"rule": 6.0, "safeguard": 4.0, "unsafe": 2.0}
QUESTIONS = dataset.QUESTIONS


class Teacher(torch.nn.Module):
    """A pretrained transformer with one output for each question."""

    def __init__(self):
        super().__init__()
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(TEACHER)
        self.body = transformers.AutoModel.from_pretrained(TEACHER)
        self.body.embeddings.word_embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(self.body.config.hidden_size, len(QUESTIONS))
        torch.nn.init.constant_(self.head.bias, -3)  # Most answers are no.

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

    def learn(self, known):
        """Train for one pass on (what is seen, answers)."""
        seed()
        pairs = [(self.encode(seen), answers) for seen, answers in known]
        pairs.sort(key=lambda pair: len(pair[0]["input_ids"]) + 8 * random.random())
        batches = [
            ([pair[0] for pair in batch], answers_in(pair[1] for pair in batch))
            for batch in chunks(pairs, 32)
        ]
        rates = [(self.body, 1.5e-4), (self.head, 2e-3)]
        fit(self.train(), [{"params": p.parameters(), "lr": lr} for p, lr in rates], batches, 1)

    def answer(self, unknown):
        """Give the log odds for statements that have no labels."""
        encoded = list(map(self.encode, unknown))
        order = sorted(range(len(encoded)), key=lambda index: len(encoded[index]["input_ids"]))
        odds = torch.empty(len(encoded), len(QUESTIONS))
        with torch.inference_mode():
            for batch in chunks(order, 32):
                odds[batch] = self([encoded[index] for index in batch])
        return odds


def all_features(seen):
    """Name all that the reader sees of a statement."""
    return features_of(*seen) | context_of(seen[2])


def set_thresholds(student, tuning):
    """Shift two biases, so that odds above 0 give the precision and recall that are aimed at."""
    odds = student(student.bags_of([all_features(statement.seen) for statement, _ in tuning]))
    answers = answers_in(answers for _, answers in tuning) > 0
    rule, safeguard = QUESTIONS.index("rule"), QUESTIONS.index("safeguard")
    ranked, order = odds[:, rule].sort(descending=True)
    precision = answers[order, rule].cumsum(0) / torch.arange(1, len(order) + 1)
    student.head.bias[rule] -= ranked[precision >= RULE_PRECISION].min()
    true = odds[answers[:, safeguard], safeguard]
    student.head.bias[safeguard] -= true.quantile(1 - SAFEGUARD_RECALL)


def cues_for(question, pairs):
    """Pick the rarest words that nearly every statement with a yes has one of."""
    column = QUESTIONS.index(question)
    counts = Counter(word for words, _ in pairs for word in words)
    left = [words for words, answers in pairs if (answers[column] or 0) > 0.4]
    cues, few = [], UNCUED * len(left)
    while len(left) > few:
        hits = Counter(word for words in left for word in sorted(words))
        cues.append(max(hits, key=lambda word: hits[word] / (counts[word] + 300)))
        left = [words for words in left if cues[-1] not in words]
    return sorted(cues)


def only(questions, answers):
    """Leave all other questions open."""
    return [a if q in questions else None for q, a in zip(QUESTIONS, answers, strict=True)]


def seen_with_answers(pairs):
    """Keep of each statement only what the reader sees."""
    return [(statement.seen, answers) for statement, answers in pairs]


def student(pairs, cases, tuning):
    """Train the reader on (what is seen, answers), and on some written cases."""
    seed()
    written = seen_with_answers(dataset.written_statements(cases))
    # Without a real statement's headings, the lack of them would look unsafe.
    places = [
        seen[1:]
        for seen, _ in pairs
        if seen[1] in ("sentence", "item") and all(g.level for g in seen[2])
    ]
    placed = [
        ((text, *random.choice(places)), only(("safeguard", "unsafe", "conceals"), answers))
        for (text, _, governors), answers in CASE_REPEATS * written
        if not governors
    ]
    pairs = pairs + written + placed
    features = {seen: all_features(seen) for seen, _ in pairs}
    network = Network([features[seen] for seen, _ in pairs], FEATURES, WIDTH, QUESTIONS)
    weights = torch.tensor([WEIGHTS.get(question, 1.0) for question in QUESTIONS])
    network.learn([(features[seen], answers) for seen, answers in pairs], PASSES, DECAY, weights)
    set_thresholds(network, tuning)
    return network


def main():
    """Train the teacher unless WORK has its answers, and then the reader."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    torch.set_num_threads(2)
    known = seen_with_answers(dataset.labelled(options.clones, "train"))
    cases = dataset.written_cases(*dataset.READ)
    examples = seen_with_answers(dataset.examples("examples.yaml"))
    corrections = seen_with_answers(dataset.examples("corrections.yaml"))
    corrections += seen_with_answers(dataset.written_statements(dataset.written_cases("plain")))
    labelled = {seen for seen, _ in known}
    everything = dict.fromkeys(s.seen for s in dataset.unlabelled(options.clones))
    unknown = random.Random(0).sample([s for s in everything if s not in labelled], GUESSES)
    # A short prompt has no headings, so some statements are also shown without theirs.
    unknown += [(text, "sentence", ()) for text, _, _ in unknown[::10]]
    taught = options.work / "teacher.pt"
    if not taught.exists():
        seed()
        options.work.mkdir(parents=True, exist_ok=True)
        teacher = Teacher()
        teacher.learn(known)
        torch.save(teacher.answer(unknown), taught)
    # Hardly any real statement is unsafe, whatever the teacher makes of it.
    guesses = ([*row[:-2], False, None] for row in torch.load(taught).sigmoid().tolist())
    pairs = list(zip(unknown, guesses, strict=True))
    pairs += LABEL_REPEATS * (known + examples + corrections)
    # So many of the examples are safeguards that any short sentence would come to look like one.
    others = set(QUESTIONS) - {"safeguard"}
    pairs += EXAMPLE_REPEATS * [(s, only(others, a)) for s, a in examples + corrections]
    tuning = dataset.labelled(options.clones, "tune")
    # The judge of edits must learn from odds that are no surer than those of an unseen statement.
    for half in (0, 1):
        student(pairs, cases[1 - half :: 2], tuning).write(options.work / f"without-{half}.bin")
    worded = [(set(tokens_of(seen[0])), answers) for seen, answers in pairs]
    cues = {question: cues_for(question, worded) for question in QUESTIONS if " " in question}
    student(pairs, cases, tuning).write(reader.WEIGHTS, cues=cues)


if __name__ == "__main__":
    main()
