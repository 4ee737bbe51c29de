"""Does a text state these facts, and no others?"""

from typing import TYPE_CHECKING

from eidos.exports import lazy_exports

if TYPE_CHECKING:
    from eidos.prose.checkers import Checker
    from eidos.prose.statements import Statement
    from eidos.verification.verifying import Verification, averify, verify
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "Checker",
    "Statement",
    "Verification",
    "averify",
    "verify",
]
