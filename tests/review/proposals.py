"""Proposals to review, and their forms as a browser would send them."""

from html.parser import HTMLParser

from detection.models import Proposal
from ingest import clock
from ingest.models import Project


def skill_text(name="run-checks"):
    return f"---\nname: {name}\ndescription: Runs the checks. Use when asked to verify.\n---\n\n1. Run `make check`.\n"


def propose(folder, name="run-checks", **fields):
    project, _ = Project.objects.get_or_create(path=str(folder), defaults={"name": folder.name})
    defaults = {
        "id": name,
        "kind": Proposal.Kind.CANDIDATE,
        "summary": "Runs the checks.",
        "draft": skill_text(name),
        "occurrences": 4,
        "days": 3,
        "last_seen": clock.now() - 2 * clock.DAY,
    }
    return Proposal.objects.create(project=project, name=name, **{**defaults, **fields})


def state_of(proposal):
    proposal.refresh_from_db()
    return proposal.state


def form_of(client, proposal):
    """The fields of the proposal's page, as they are when it opens."""
    parser = _ReviewForm()
    parser.feed(client.get(f"/proposals/{proposal.id}/").text)
    return parser.fields


def press(client, proposal, button, form=None, **fields):
    """Press `accept`, `save`, `defer`, `dismiss`, `download` or `reset`, and return the page that follows."""
    sent = {**(form or form_of(client, proposal)), **fields}
    return client.post(f"/proposals/{proposal.id}/{button}/", sent, follow=True)


class _ReviewForm(HTMLParser):
    def __init__(self):
        super().__init__()
        self.fields, self.inside, self.textarea, self.select = {}, False, None, None

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name = attributes.get("name")
        if tag == "form":
            self.inside = attributes.get("id") == "review"
        elif not self.inside or "form" in attributes or "disabled" in attributes:
            return
        elif tag == "textarea":
            self.textarea = name
        elif tag == "select":
            self.select = name
        elif tag == "option" and ("selected" in attributes or self.select not in self.fields):
            self.fields[self.select] = [attributes["value"]]
        elif tag == "input" and (attributes.get("type") not in ("checkbox", "radio") or "checked" in attributes):
            self.fields.setdefault(name, []).append(attributes.get("value", "on" * ("checked" in attributes)))

    def handle_data(self, data):
        if self.textarea:
            text = data.removeprefix("\n").replace("\r\n", "\n").replace("\n", "\r\n")
            self.fields.setdefault(self.textarea, []).append(text)

    def handle_endtag(self, tag):
        self.textarea = None
        self.inside = self.inside and tag != "form"
