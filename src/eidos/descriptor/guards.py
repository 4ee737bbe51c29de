"""`Guard`: a pattern of calls that code refuses, whatever the model decides."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from eidos.calls.arguments import pattern_faults
from eidos.descriptor.frozen import FrozenDict, freeze
from eidos.descriptor.record import Record, invalid, optional
from eidos.descriptor.values import Line
from eidos.problems import Code

_KINDS = ("shell", "edit", "read", "call")


class Guard(Record):
    """A pattern of calls that code refuses. It has one of `shell`, `edit`, `read` and `call`."""

    model_config = ConfigDict(serialize_by_alias=True)

    shell: Line | None = optional("A program, first arguments and options.")
    edit: Line | None = optional("Files, as in `.gitignore`.")
    read: Line | None = optional("The same, for reading.")
    call: Line | None = optional("A function, or `mcp:SERVER/TOOL`.")
    arguments: Annotated[Mapping[str, Any], AfterValidator(freeze)] = Field(
        default_factory=FrozenDict, alias="with", description="The arguments of that call."
    )

    @property
    def kind(self) -> str:
        """Which of the four it has."""
        return next(kind for kind in _KINDS if getattr(self, kind))

    @property
    def pattern(self) -> str:
        """Its command, path or tool."""
        return str(getattr(self, self.kind))

    def to_dict(self) -> dict[str, Any]:
        """Give the keys that have a value, as the matcher takes them."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def __str__(self) -> str:
        arguments = f" with {json.dumps(self.arguments)}" if self.arguments else ""
        return f"{self.kind} {self.pattern}{arguments}"

    @model_validator(mode="after")
    def _can_match(self) -> Self:
        if sum(bool(getattr(self, kind)) for kind in _KINDS) != 1:
            detail = "must have one of shell, edit, read and call. For several, write a list."
            raise invalid(Code.INVALID_VALUE, detail)
        if re.search(r"[;&|<>()$`'\"]|^\w+=|^-", self.shell or ""):
            detail = "is more than a program and its words. Write it as in `git push --force`."
            raise invalid(Code.INVALID_VALUE, detail, "shell")
        if self.arguments and not self.call:
            raise invalid(Code.INVALID_VALUE, "belongs to `call`. Name the tool there.", "with")
        for name, wanted in self.arguments.items():
            for fault in pattern_faults(wanted):
                raise invalid(Code.INVALID_VALUE, f"can never match: {fault}", "with", name)
        return self
