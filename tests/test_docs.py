import re

import pytest
from django.utils.module_loading import import_string

from tests.reference import MARKER, PAGE, generated

ROOT = PAGE.parents[1]
PAGES = [ROOT / "README.md", *sorted(PAGE.parent.glob("*.md"))]


def test_the_reference_matches_the_commands_and_settings():
    assert PAGE.read_text("utf-8").partition(MARKER)[2] == generated(), "run: uv run python -m tests.reference"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_source_path_leads_somewhere(page):
    text = page.read_text("utf-8")
    links = [page.parent / link for link in re.findall(r"\]\((?!http)([\w./-]+)[#)]", text)]
    paths = [ROOT / path for path in re.findall(r"`((?:ingest|detection|skilldash|tests|templates)/[\w./]*)`", text)]
    assert [path for path in links + paths if not path.exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_to_a_section_finds_its_heading(page):
    links = re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text("utf-8"))
    assert [(file, name) for file, name in links if name not in sections_of(page.parent / (file or page.name))] == []


def test_the_interface_for_extension_exists():
    names = re.findall(
        r"`((?:ingest|detection|skilldash)(?:\.\w+)+)`", (PAGE.parent / "architecture.md").read_text("utf-8")
    )
    assert len(names) > 10 and all(map(import_string, names))


def sections_of(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
