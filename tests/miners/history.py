"""Small generated histories, read by the real ingest and mined."""

from itertools import cycle

from detection.checkouts import checkout_groups
from detection.drafting import draft
from detection.mining import mine_project
from detection.ranking import rank
from ingest.clock import DAY
from ingest.config import Config
from ingest.history import load_sessions
from ingest.models import Session
from ingest.pipeline import ingest
from tests.transcripts import START, Transcript

NOW = round(START.timestamp() * 1000) + 60 * DAY

TASKS = [
    "make the basket total include shipping",
    "the invoice date is off by one in winter",
    "why does signup send two mails?",
    "show a spinner while search results load",
    "coupons should expire at midnight",
    "rename the warehouse column to depot",
    "paginate the customer list",
    "stock goes negative under load",
    "cache exchange rates for an hour",
    "tidy up the footer links",
]


class History:
    def __init__(self, config_dir):
        self.config_dir = config_dir
        self.transcripts = []
        self.tasks = cycle(enumerate(TASKS))

    def session(self, cwd="/code/shop", **fields):
        """One on a new day."""
        fields.setdefault("day", 2 * len(self.transcripts))
        self.transcripts.append(Transcript(self.config_dir, cwd, **fields))
        return self.transcripts[-1]

    def change(self, cwd="/code/shop", **fields):
        """A session that begins with an unrelated request and an edit."""
        number, task = next(self.tasks)
        return self.session(cwd, **fields).user(task).read(f"src/part{number}.rs").edit(f"src/part{number}.rs")

    def background(self, sessions=10):
        for _ in range(sessions):
            self.change().reply("Done.")

    def sessions(self):
        for transcript in self.transcripts:
            transcript.save()
        ingest()
        return load_sessions(Session.objects.listed())

    def patterns(self, kind=None, known=(), config=Config()):  # noqa: B008
        sessions = self.sessions()
        files = {session.project_id: set() for session in sessions}
        for session in sessions:
            files[session.project_id].update(session.summary.get("topFiles", ()))
        groups = ([each for each in sessions if each.project_id in group] for group in checkout_groups(files))
        mined = [pattern for group in groups for pattern in mine_project(group, known, config)]
        return [pattern for pattern in rank(mined, config, NOW) if kind in (None, pattern.kind)]

    def candidates(self, kind=None, **options):
        return [pattern for pattern in self.patterns(kind, **options) if not pattern.left_out]

    def held(self, kind=None, **options):
        return [pattern for pattern in self.patterns(kind, **options) if pattern.held]

    def only(self, kind=None, **options):
        """The one candidate, and its draft."""
        return _one(self.candidates(kind, **options))

    def only_held(self, kind=None, **options):
        """The one pattern that is held back, and the draft that it would start from."""
        return _one(self.held(kind, **options))


def _one(patterns):
    assert len(patterns) == 1, [(each.name, each.key) for each in patterns]
    return patterns[0], draft(patterns[0]).text


def commands(pattern, optional=False):
    return [action.command or action.name for action in pattern.actions if action.optional == optional]
