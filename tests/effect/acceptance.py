"""Sessions on either side of an acceptance on day 20."""

from datetime import timedelta

from detection.models import Proposal
from skilldash.review.choices import Choices
from skilldash.review.decisions import accept
from skilldash.updating import update
from skilldash.usage.effects import answers
from tests.candidates.habits import ASKS, COMMANDS
from tests.transcripts import START

ACCEPTED_AT = round((START + timedelta(days=20)).timestamp() * 1000)
ERROR = "Error: DATABASE_URL is not set for this workspace"
FAILED = f"`pnpm run verify` failed with “{ERROR}”"


def since(count):
    return range(21, 21 + count)


def request(*, searches, skill=""):
    def add(session, day):
        session.user(ASKS[day % len(ASKS)])
        if skill:
            session.skill(skill)
        for _ in range(searches + day % 3):
            session.read("tools/README.md")
        return session.bash(COMMANDS[0]).bash(COMMANDS[1])

    return add


def accepted(proposal):
    return accept(proposal, Choices(proposal.text), ACCEPTED_AT)


def the_answer():
    update()
    (answer,) = answers()
    return answer


def accept_the_rule():
    update()
    return accepted(Proposal.objects.filter(home="rule").order_by("-usefulness")[0])


def stumble(session, day):
    return succeed(session.bash("pnpm run verify", ERROR, error=True), day)


def succeed(session, day):
    return session.bash("pnpm run verify --local")


def corrected(session, day):
    return session.user("no, always write prices in cents").edit(f"src/price{day}.py")
