"""The place reached in a rollout."""

from msgspec import Struct, field

from ingest.batch import CallRow
from ingest.clients.rows import Place, Rows


class OpenCall(Struct, omit_defaults=True):
    """A call that later lines may say more about."""

    row: CallRow
    turn: str = ""
    is_script: bool = False
    literal: bool = True  # The script spells out its commands; otherwise they are learnt as they finish.
    awaited: list[int] = []  # A checksum of each of the script's commands that has not been reported yet,
    unreported: int = 0  # and how many commands and patches those come to.
    returned: bool = False
    polls: str = ""  # The process or the script that it waits on.
    skills: list[str] = []  # Whose files it reads.


class LatestReply(Struct, array_like=True, gc=False):
    key: int = 0
    has_tokens: bool = False
    has_calls: bool = False


class CodexPlace(Place, omit_defaults=True):
    held: dict[str, OpenCall] = {}
    running: dict[str, str] = {}  # The call that each process or script belongs to.
    worktree: tuple[str, str] = ("", "")  # A lost one, and the repository that stands for it.
    own_from: int = 0  # The ordinal of a paginated subagent's first own line.
    copied_at: int = 0  # While the lines are a legacy fork's copy of its parent: when that was written.
    turn: str = ""
    prompted: bool = False  # The turn has had its message.
    model: str = ""
    stamp: tuple[int, int] = (0, 0)  # The last time that gave an id, and how many it gave.
    reply: LatestReply = field(default_factory=LatestReply)
    total: int = 0
    has_usage_records: bool = False
    has_prompt_copy: bool = False  # The model was given words that the client did not add.


class CodexRows(Rows):
    state: CodexPlace

    def next_id(self) -> str:
        """Messages have no ids, and converting a file to the paginated shape keeps only their times."""
        at, count = self.state.stamp
        self.state.stamp = (self.state.at, count + 1 if at == self.state.at else 0)
        return "{}.{}".format(*self.state.stamp)

    def local(self, text: str) -> str:
        worktree, repository = self.state.worktree
        return text.replace(worktree, repository) if worktree else text
