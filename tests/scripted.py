"""A chat model with fixed behaviour, for the tests of what surrounds a model."""

import json


def restated(messages, **replies):
    """A reply that repeats each field's facts, but for the fields that are given."""
    facts = json.loads(messages[-1].content)
    return json.dumps({key: replies.get(key, told) for key, told in facts.items()})


class Scripted:
    """Answers with `restated`, and remembers what it was asked."""

    def __init__(self, identity="scripted", **replies):
        self.identity, self.replies, self.requests = identity, replies, []

    def __call__(self, request):
        self.requests.append(request)
        return restated(request.messages, **self.replies)
