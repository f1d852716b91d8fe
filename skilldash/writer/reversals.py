"""An undo, worked out in full. The journal holds it until it is settled, so that it outlasts a killed process."""

import msgspec


class Step(msgspec.Struct, frozen=True):
    path: str
    before: bytes | None
    after: bytes | None
    executable: bool = False
    is_link: bool = False


class Reversal(msgspec.Struct):
    steps: list[Step] = []  # On disk. The first is the point of no return.
    rewritten: dict[int, Step] = {}  # Later rows of the journal, as they would be had the change never been made.
    voided: list[int] = []  # Later changes that have nothing left to undo.
    bequests: list[tuple[int, Step]] = []  # Lines that a later change needs, and so takes out in its turn.
    revives: bool = True  # For a rollback: whether the text of the changes that it took back returns.
    outcome: str = ""
