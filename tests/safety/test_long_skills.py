from detection.safety.gsd import name_gsd_commands
from detection.safety.splitting import split_skill

HEAD = "---\nname: a\ndescription: B.\n---\n\n# Title\n\n"
BLOCK = "```sh\n" + "echo \\$1\n" * 12 + "```\n"


def test_it_leaves_a_short_skill_whole():
    assert split_skill(HEAD + BLOCK) == {"SKILL.md": HEAD + BLOCK}


def test_it_moves_later_sections_and_long_blocks_out_of_a_long_skill():
    words = "word " * 1200
    files = split_skill(f"{HEAD}## Steps\n\n{BLOCK}\n{words}\n\n## If it fails\n\n{words}\n\n## ../Notes\n\nLast.\n")
    assert list(files) == ["SKILL.md", "scripts/steps.sh", "references/if-it-fails.md", "references/notes.md"]
    assert len(files["SKILL.md"].split()) < 2000
    assert all(path in files["SKILL.md"] for path in list(files)[1:])
    assert files["scripts/steps.sh"].count("echo $1\n") == 12
    assert files["references/notes.md"] == "## ../Notes\n\nLast.\n"


def test_a_block_with_a_placeholder_does_not_become_a_script():
    files = split_skill(f"{HEAD}## Steps\n\n{BLOCK.replace('echo', 'gh pr view <number>')}\n{'word ' * 2100}")
    assert list(files) == ["SKILL.md"]


def test_it_names_the_related_gsd_commands_that_are_installed():
    commands = {"gsd:verify-work": "Test built features", "gsd:new-project": "Start a project", "verify": "Verify"}
    assert name_gsd_commands("Body\n", "Verify before a commit", commands).endswith("see `/gsd:verify-work`.\n")
    assert name_gsd_commands("Body\n", "Resize this project's images", commands) == "Body\n"
