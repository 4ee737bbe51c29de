"""Where each label is, and every move that it has made."""

from dataclasses import asdict
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from eidos.fleet.errors import ConflictError, NotFoundError
from eidos.fleet.labels import LabelMove, move_to_undo
from eidos.fleet.sql.database import Database
from eidos.fleet.sql.registry import Registry
from eidos.fleet.sql.tables import given, label_moves, labels
from eidos.phrasing import did_you_mean, quoted

_l, _m = labels.c, label_moves.c
_OF_AGENT = given(label_moves, "agent_id")
_MOVES = (
    select(_m.agent_id, _m.number, _m.label, _m.revision, _m.previous, _m.undo, _m.at)
    .where(_OF_AGENT)
    .order_by(_m.number)
)
_MOVES_OF_LABEL = _MOVES.where(_m.label == bindparam("label"))
_LAST_OF_LABEL = _MOVES_OF_LABEL.order_by(None).order_by(_m.number.desc()).limit(1)
_COUNT = select(func.coalesce(func.max(_m.number), 0)).where(_OF_AGENT)
_TAKE_OFF = delete(labels).where(given(labels, "agent_id", "label"))
_IN_USE = select(_l.label).where(given(labels, "label")).limit(1)
_ALL_NAMES = select(_l.label).where(given(labels)).distinct().limit(100)


class LabelStore:
    """Reads and moves the labels of a store. Tenants, ids and labels have been checked."""

    def __init__(self, database: Database, registry: Registry) -> None:
        self._database, self._registry = database, registry
        self._put = database.upsert(labels)

    def move(
        self,
        tenant: str,
        agent_id: str,
        label: str,
        revision: int | None,
        *,
        undo: bool = False,
        expect: int | None,
        now: datetime,
    ) -> LabelMove:
        """Put a label on a revision that exists, take it off (None), or `undo` its last move.

        A label that is already there stays, and the answer is the move that brought it. So a
        move can be repeated with its `expect`.
        """
        key = {"tenant": tenant, "agent_id": agent_id, "label": label}
        with self._database.writing() as connection:
            clock = self._registry.tick(connection, tenant)
            row = connection.execute(_LAST_OF_LABEL, key).first()
            last = LabelMove(*row) if row else None
            previous = last.revision if last else None
            if undo:
                revision = _revision_before(connection, key) if last else None
            elif last and revision == previous and expect in _places(last):
                connection.rollback()
                return last
            if last or revision:
                if expect is not None and expect != (previous or 0):
                    place = f"on revision {previous}" if previous else "on no revision"
                    raise ConflictError(
                        f"The label {quoted(label)} of {quoted(agent_id)} is {place}, not where "
                        "it was expected. `eidos label --history` lists its moves."
                    )
                number = connection.execute(_COUNT, key).scalar_one() + 1
                move = LabelMove(agent_id, number, label, revision, previous, undo, now)
                connection.execute(insert(label_moves), {"tenant": tenant, **asdict(move)})
                if revision:
                    connection.execute(self._put, key | {"revision": revision})
                else:
                    connection.execute(_TAKE_OFF, key)
                self._registry.touch(connection, tenant, [agent_id], clock)
                return move
            connection.rollback()
        raise self._registry.no_label(tenant, agent_id, label)

    def history(self, tenant: str, agent_id: str, label: str | None) -> list[LabelMove]:
        """The moves of one of an agent's labels, or of all, oldest first."""
        query = _MOVES if label is None else _MOVES_OF_LABEL
        rows = self._database.read(query, tenant=tenant, agent_id=agent_id, label=label)
        return [LabelMove(*row) for row in rows]

    def require(self, tenant: str, label: str) -> None:
        """Raise unless some agent has the label, so that a slip is not taken for an empty fleet."""
        if not self._database.read(_IN_USE, tenant=tenant, label=label):
            known = (row.label for row in self._database.read(_ALL_NAMES, tenant=tenant))
            fix = did_you_mean(label, known, "Put it on one with `eidos label`.")
            raise NotFoundError(f"No agent has the label {quoted(label)}. {fix}")


def _places(move: LabelMove) -> tuple[int | None, ...]:
    """What a caller who asks for this move again may expect: nothing, its start or its end."""
    return None, move.previous or 0, move.revision or 0


def _revision_before(connection: Connection, key: dict[str, str]) -> int:
    move = move_to_undo(LabelMove(*row) for row in connection.execute(_MOVES_OF_LABEL, key))
    if move is None or move.previous is None:  # One undo too many must not leave callers nothing.
        raise ConflictError(
            f"The label {quoted(key['label'])} of {quoted(key['agent_id'])} has no earlier "
            "revision to go back to. Name a revision, or remove the label."
        )
    return move.previous
