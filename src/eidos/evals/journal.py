"""What a run has finished, so that it can resume."""

import json
import os
from typing import BinaryIO

from eidos.descriptor.record import Record
from eidos.evals.run_files import R, line_of, whole_lines


class Journal:
    """Finished work by its key, appended as it is done. Only the keys are held in memory."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offsets: dict[str, int] = {}
        end = file.seek(0)
        for offset, line in whole_lines(file):
            self._offsets[line[len(b'{"key":"') :][:64].decode("latin-1")] = offset
            end = offset + len(line)
        file.truncate(end)

    def get(self, key: str, record: type[R]) -> R | None:
        """The work, unless it was never finished or cannot be read any more."""
        if key not in self._offsets:
            return None
        self._file.seek(self._offsets[key])
        try:
            return record.model_validate(json.loads(self._file.readline())["value"])
        except (ValueError, TypeError, KeyError):
            return None

    def put(self, key: str, value: Record) -> None:
        """Append the work and flush it, so that it survives a crash of this process."""
        self._offsets[key] = self._file.seek(0, os.SEEK_END)
        self._file.write(f'{{"key":"{key}","value":{line_of(value).rstrip()}}}\n'.encode())
        self._file.flush()
