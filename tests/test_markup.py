"""Markup in any field of a transcript or a skill file stays text on every page that can be reached."""

from html.parser import HTMLParser
from urllib.parse import urlsplit

import pytest
from django.urls import resolve

from skilldash.updating import update
from tests.transcripts import Transcript

pytestmark = pytest.mark.slow
MARKUP = "\"'><planted planted=1>"
VISITS_PER_ROUTE = 6


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.links, self.names, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.names.update([tag, *(name for name, _ in attrs)])
        if tag == "a" and (link := dict(attrs).get("href", "")).startswith("/"):
            self.links.append(link.partition("#")[0])

    def handle_data(self, data):
        self.text += data


def plant(config_dir):
    for name in ("build", "ship"):
        (skill := config_dir / "skills" / name / "SKILL.md").parent.mkdir(parents=True)
        skill.write_text(f"---\nname: {name}\ndescription: Does {MARKUP}\n---\n\n# {MARKUP}\n\nRun `make {MARKUP}`.\n")
    for day in range(0, 18, 3):
        session = Transcript(config_dir, f"/code/shop{MARKUP}", day=day, gitBranch=MARKUP, version=MARKUP)
        session.add("ai-title", aiTitle=MARKUP).user(f"regenerate the {MARKUP} fixtures").edit(f"{MARKUP}/a.py", MARKUP)
        session.bash("just 'fixtures<planted planted=1>'", f"error: {MARKUP}", error=True).bash("just seed '<planted>'")
        session.call(f"mcp__{MARKUP}\n__x", {"a": MARKUP}).call(f"{MARKUP}\n", {}).agent(MARKUP).reply(MARKUP)
        session.call("AskUserQuestion", {"questions": [{"question": MARKUP}]}, f"Answered: {MARKUP}")
        session.call("Skill", {"skill": f"wanted{MARKUP}"}, "Unknown skill", error=True).skill(MARKUP)
        session.command(MARKUP, MARKUP).command("build").refused(f"make {MARKUP}", f"no, never use {MARKUP}")
        session.bash("just build").command("ship").bash("just ship").save()


def test_no_page_turns_planted_text_into_markup(client, config_dir):
    plant(config_dir)
    update()
    waiting, seen, visits, showing = ["/"], {"/"}, {}, set()
    while waiting:
        route = resolve(urlsplit(address := waiting.pop(0)).path).url_name
        visits[route] = visits.get(route, 0) + 1
        if visits[route] > VISITS_PER_ROUTE:
            continue
        response = client.get(address, follow=True)
        assert response.status_code == 200, address
        if not response["Content-Type"].startswith("text/html"):
            continue
        page = Page(response.content.decode())
        assert not [name for name in page.names if "planted" in name], address
        if "<planted" in page.text:
            showing.add(route)
        waiting += [link for link in dict.fromkeys(page.links) if link not in seen]
        seen.update(page.links)
    assert showing >= {"inbox", "proposal", "patterns", "library", "usage", "sessions", "session", "settings"}
