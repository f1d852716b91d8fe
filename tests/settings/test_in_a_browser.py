from ingest.hooks.registration import hooks_installed
from ingest.models import Project
from ingest.pipeline import ingest
from tests.browser import assert_accessible
from tests.transcripts import Transcript


def test_its_pages_are_accessible(page, config_dir):
    Transcript(config_dir).user("hello").save()
    ingest()
    for path in ("", f"projects/{Project.objects.get().id}/", "hooks/install/", "forget/?all=1"):
        page.goto(f"/settings/{path}")
        assert_accessible(page)


def test_the_offer_leads_to_installed_hooks_without_javascript(open_page):
    page = open_page(java_script_enabled=False)
    page.get_by_role("link", name="Install the hooks").click()
    page.get_by_role("button", name="Install").click()
    page.wait_for_url("**/settings/#hooks")
    assert hooks_installed()
