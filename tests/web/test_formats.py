import pytest

from ingest import clock
from skilldash.templatetags.formats import ago, duration, markdown, percent, short_path


@pytest.mark.parametrize(
    ("days", "text"), [(0, "just now"), (1, "1 day ago"), (3, "3 days ago"), (65, "2 months ago"), (-4, "in 4 days")]
)
def test_it_says_how_long_ago(days, text):
    assert ago(clock.now() - days * clock.DAY) == text


def test_it_formats_durations_and_shares():
    assert [duration(each) for each in (4000, 95_000, 4_000_000, None)] == ["4 s", "2 min", "1 h 7 min", ""]
    assert [percent(each) for each in (0.256, None)] == ["26%", ""]


def test_it_shortens_only_the_home_folder(scratch_home):
    assert short_path(scratch_home / "shop").replace("\\", "/") == "~/shop"
    assert short_path(f"{scratch_home}2") == f"{scratch_home}2"


def test_it_renders_markdown_without_markup_images_or_styles():
    html = markdown("# Title\n<script>x</script> ![a](a.png) [b](javascript:x)\n\n|a|\n|-:|\n|1|")
    assert "<h3>Title</h3>" in html and "<td>1</td>" in html
    assert not [each for each in ("<script", "<img", 'href="javascript', "style=") if each in html]
