"""The part of `Fleet` that moves labels, and keeps every move."""

import getpass
from dataclasses import asdict, fields
from datetime import datetime

from sqlalchemy import delete, select

from eidos.fleet.credentials import masked_text
from eidos.fleet.errors import ConflictError
from eidos.fleet.labels import LabelMove, revision_before
from eidos.fleet.names import checked
from eidos.fleet.sql.registry import Key, Registry
from eidos.fleet.sql.tables import label_moves, labels
from eidos.fleet.state import instant
from eidos.phrasing import quoted

_MOVES = select(*(label_moves.c[field.name] for field in fields(LabelMove))).order_by("number")
_TAKE_OFF = delete(labels)


class LabelledRegistry(Registry):
    """The agents of a store, with their labels."""

    def label(
        self,
        agent_id: str,
        label: str,
        revision: int | str | None = None,
        *,
        expect: int | None = None,
        by: str | None = None,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> LabelMove:
        """Put a label on the current revision, or on the one named, as by another label.

        With `expect`, raise `ConflictError` unless it is on that revision now, or for 0 on none.
        `by` says who moves it: by default, the user that runs this process.
        """
        key = self._key(agent_id, tenant)
        self.revision(**key)  # A removed agent takes no label.
        return self._move(
            key, label, self.revision(**key, revision=revision).number, expect, by, now
        )

    def undo_label(
        self,
        agent_id: str,
        label: str,
        *,
        expect: int | None = None,
        by: str | None = None,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> LabelMove:
        """Take back a label's last move that still stands. Each call goes one further back."""
        key = self._key(agent_id, tenant)
        self.revision(**key)
        return self._move(key, label, None, expect, by, now, undo=True)

    def remove_label(
        self,
        agent_id: str,
        label: str,
        *,
        expect: int | None = None,
        by: str | None = None,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> LabelMove:
        """Take a label off an agent. That is a move, and can be undone."""
        return self._move(self._key(agent_id, tenant), label, None, expect, by, now)

    def label_history(
        self, agent_id: str, label: str | None = None, *, tenant: str | None = None
    ) -> list[LabelMove]:
        """Every move of an agent's labels, or of one, oldest first."""
        only = {} if label is None else {"label": checked("label", label)}
        return [LabelMove(*row) for row in self._rows(_MOVES, agent_id, tenant, **only)]

    def _move(
        self,
        key: Key,
        label: str,
        revision: int | None,
        expect: int | None,
        by: str | None,
        now: datetime | None,
        undo: bool = False,
    ) -> LabelMove:
        """Put a label on a revision that exists, take it off (None), or `undo` its last move.

        A label that is already there stays, and the answer is the move that brought it. So a
        move can be repeated with its `expect`.
        """
        database, agent_id, label = self._database, key["agent_id"], checked("label", label)
        who = _user() if by is None else masked_text(checked("by", by))
        subject = f"The label {quoted(label)} of {quoted(agent_id)}"
        with database.writing() as connection:
            database.tick(key["tenant"], [agent_id])
            moves = self.label_history(**key)
            own = [move for move in moves if move.label == label]
            if not (own or revision):
                raise self._no_label(key, label)
            previous = own[-1].revision if own else None
            if undo:
                revision = revision_before(own)
                if revision is None:  # One undo too many must not leave callers nothing.
                    raise ConflictError(
                        f"{subject} has no earlier revision to go back to. "
                        "Name a revision, or remove the label."
                    )
            elif revision == previous and expect in (None, own[-1].previous or 0, revision or 0):
                connection.rollback()
                return own[-1]
            if expect not in (None, previous or 0):
                place = f"revision {previous}" if previous else "no revision"
                raise ConflictError(
                    f"{subject} is on {place}, not where it was expected. "
                    "`eidos label --history` lists its moves."
                )
            number = len(moves) + 1
            move = LabelMove(agent_id, number, label, revision, previous, undo, instant(now), who)
            database.put(label_moves, [key | asdict(move)])
            database.run(_TAKE_OFF, **key, label=label)
            if revision:
                database.put(labels, [key | asdict(move)])
            return move


def _user() -> str:
    try:
        return getpass.getuser()
    except (ImportError, KeyError, OSError):  # A container's user may have no name.
        return "anonymous"
