"""Sessions in which a person has habits."""

from detection.models import Proposal
from skilldash.updating import update
from tests.transcripts import Transcript

ASKS = [
    "please regenerate the invoice fixtures for billing",
    "regenerate the invoice fixtures again",
    "can you regenerate the invoice fixtures?",
    "invoice fixtures are stale, regenerate them",
]
COMMANDS = ("./tools/fixtures.sh --invoices", "make snapshot-billing")
OTHER_WORK = [
    "why is the header misaligned on tablets",
    "bump our logging library",
    "explain how caching works here",
    "rename Basket to Cart everywhere",
    "add pagination to search results",
    "write docs for webhooks",
    "profile slow startup",
]


def regenerate_fixtures(config_dir, cwd, days, commands=COMMANDS, **fields):
    """One session on each day, with the same request beside some unrelated work."""
    sessions = []
    for day in days:
        session = Transcript(config_dir, cwd, day=day, **fields)
        session.user(OTHER_WORK[day % len(OTHER_WORK)]).read(f"src/part{day}.py").edit(f"src/part{day}.py")
        session.reply("Done.").user(ASKS[day % len(ASKS)])
        session.request_uuid = session.last_uuid
        for command in commands:
            session.bash(command)
        sessions.append(session.reply("Done.").save())
    return sessions


def the_candidate():
    """Update, and return the best pending skill."""
    update()
    return Proposal.objects.filter(state="pending", home="skill").order_by("-usefulness")[0]
