"""For each layout, the Library holds exactly what Claude Code itself sends to the model."""

import json
import re

import pytest

from ingest.transcripts.openings import read_opening
from tests.library.files import put
from tests.library.real_client import COMMIT, EXPECT, needs_client, run_client, sent_with

pytestmark = needs_client

SKILL = "---\ndescription: MARK\n---\nBody\n"
ALIASED = "---\nname: other\ndescription: MARK\n---\nBody\n"
AGENT = "---\nname: STEM\ndescription: MARK\n---\nBody\n"
MEMORY = "../config/projects/-tmp-demo-shop/memory"
GIT = "git init -q"
WORKTREES = f"{GIT} && {COMMIT} && git worktree add -q ../outer && git worktree add -q .claude/worktrees/inner"
PARTS = {"skills/s/SKILL.md": SKILL, "skills/t/SKILL.md": SKILL, "commands/c.md": SKILL, "agents/a.md": AGENT}
EXTRAS = {**PARTS, "x/e/SKILL.md": SKILL, "y/d.md": SKILL, "z/b.md": AGENT}
NAMED_COMMANDS = {
    "told": {"content": "Hi", "description": "MARK-c-"},
    "about": {"source": "./y/d.md", "description": "MARK-a-"},
    "inline": {"content": "MARK-b-"},
}
PLUGINS = {  # Its files, its manifest and its entry in the marketplace.
    "renamed": ({**PARTS, "commands/g/h.md": SKILL, "skills/al/SKILL.md": ALIASED}, {"name": "prefix"}, {}),
    "moved": (EXTRAS, {"skills": "./x", "commands": ["./y"], "agents": ["./z/b.md"]}, {}),
    "loose": (EXTRAS, None, {"strict": False, "skills": ["./skills/s"], "commands": ["./y/d.md"]}),
    "added": (EXTRAS, {}, {"skills": ["./x/e"], "commands": ["./y/d.md"], "agents": ["./z/b.md"]}),
    "single": ({"SKILL.md": ALIASED}, {}, {}),
    "plain": ({"commands/c.md": "MARK\n", "skills/s/SKILL.md": "MARK\n"}, {}, {}),
    "bare": ({"SKILL.md": SKILL}, None, {}),
    "mapped": (EXTRAS, {"commands": NAMED_COMMANDS}, {}),
    "shared": ({}, None, {"source": "./", "strict": False, "skills": ["./skills/chosen"]}),
    "off-here": (PARTS, {}, {}),
    "on-here": (PARTS, {}, {}),
}


def plugin_layout():
    files = {f"../market/skills/{name}/SKILL.md": SKILL for name in ("chosen", "passed-over")}
    for name, (parts, manifest, _) in PLUGINS.items():
        files |= {f"../market/{name}/{path}": text for path, text in parts.items()}
        if manifest is not None:
            files[f"../market/{name}/.claude-plugin/plugin.json"] = {"name": name, **manifest}
    entries = [{"name": name, "source": f"./{name}", **entry} for name, (_, _, entry) in PLUGINS.items()]
    files["../market/.claude-plugin/marketplace.json"] = {"name": "m", "owner": {"name": "a"}, "plugins": entries}
    for folder, name in (("../config", "mine"), (".claude", "ours")):
        files[f"{folder}/skills/{name}/.claude-plugin/plugin.json"] = {"name": f"{name}-kit"}
        files |= {f"{folder}/skills/{name}/{path}": SKILL for path in ("SKILL.md", "skills/inner/SKILL.md")}
    files[".claude/settings.json"] = {
        "enabledPlugins": {"off-here@m": False, "on-here@m": True},
        "skillOverrides": {"prefix:s": "off"},
    }
    steps = [GIT, "git init -q ../other", "cd ../other", "$CLIENT plugin marketplace add /tmp/demo/market"]
    steps += [*(f"$CLIENT plugin install {name}@m" for name in PLUGINS), "$CLIENT plugin disable on-here@m"]
    steps += ["sed -i s/MARK-/MARK-edited_/ ../market/single/SKILL.md"]
    return files, " && ".join(steps), [".", "../other"]


def marked(*paths):
    return dict.fromkeys(paths, "MARK\n")


LAYOUTS = {  # The files, how they are set up, and the folders in which sessions start.
    "agents files alone": (
        marked("AGENTS.md", "../AGENTS.md", ".claude/AGENTS.md", "sub/AGENTS.md", "../config/CLAUDE.md", "b/CLAUDE.md"),
        GIT,
        [".", "sub", "b"],
    ),
    "hidden from above": (
        marked("AGENTS.md", "../CLAUDE.md", "../CLAUDE.local.md", "../.claude/rules/a.md"),
        GIT,
        ["."],
    ),
    "not hidden by an empty file": ({**marked("AGENTS.md"), "CLAUDE.md": "<!-- MARK -->\n"}, GIT, ["."]),
    "imports": (
        {
            "CLAUDE.md": "@README @a.json @../out.md @a\\ b.md @h.md#top **@l.md** @1.md, `@c.md`\n\n<!-- @d.md -->\n",
            "../config/CLAUDE.md": "@../mine.md\n",
            **marked("README", "a.json", "../out.md", "a b.md", "h.md", "l.md", "c.md", "d.md", "../mine.md", "sub/x"),
            **{f"{hop}.md": f"MARK @{hop + 1}.md\n" for hop in range(1, 7)},
        },
        GIT,
        [".", "sub"],
    ),
    "approved imports": (
        {"CLAUDE.md": "@AGENTS.md @../out.md\n", **marked("AGENTS.md", "../out.md", "sub/x")},
        GIT + """ && sed -i 's/"hasTrust/"hasClaudeMdExternalIncludesApproved": true, &/' ../config/.claude.json""",
        [".", "sub"],
    ),
    "comments and paths": (
        {
            "CLAUDE.md": "Text <!-- MARK -->\n",
            "CLAUDE.local.md": "```\n<!-- MARK -->\n```\n",
            ".claude/CLAUDE.md": "Text\n\n<!--\nMARK\n-->\n",
            ".claude/rules/deep/all.md": '---\npaths: ["**"]\n---\nMARK\n',
            ".claude/rules/api.md": "---\npaths: api/**\n---\nMARK\n",
            f"{MEMORY}/MEMORY.md": "MARK-first-\n" + "- A note\n" * 200 + "MARK\n",
        },
        GIT,
        ["."],
    ),
    "exclusions": (
        {
            **marked("CLAUDE.md", "AGENTS.md", ".claude/rules/a.md", ".claude/rules/b.md", f"{MEMORY}/MEMORY.md"),
            ".claude/settings.json": {"claudeMdExcludes": ["**/shop/CLAUDE.md"], "autoMemoryEnabled": False},
            "../config/settings.json": {"claudeMdExcludes": ["**/rules/{a,z}.md"]},
        },
        GIT,
        [".", "sub"],
    ),
    "memory elsewhere": (
        {
            **marked("../notes/MEMORY.md", f"{MEMORY}/MEMORY.md"),
            "../config/settings.json": {"autoMemoryDirectory": "/tmp/demo/notes"},
        },
        GIT,
        ["."],
    ),
    "worktrees": (
        {
            **marked("CLAUDE.md", "CLAUDE.local.md", ".claude/rules/a.md", f"{MEMORY}/MEMORY.md"),
            ".claude/skills/a/SKILL.md": SKILL,
            ".gitignore": "CLAUDE.local.md\n.claude\n",
        },
        WORKTREES,
        [".", "../outer", ".claude/worktrees/inner"],
    ),
    "skills above and below": (
        {f"{folder}/.claude/{path}": text for folder in ("..", ".", "sub") for path, text in PARTS.items()}
        | {f"{folder}/.claude/skills/only-{name}/SKILL.md": SKILL for name, folder in enumerate(("..", ".", "sub"))},
        GIT,
        [".", "sub"],
    ),
    "skills above, without git": (
        {"../.claude/skills/up/SKILL.md": SKILL, "../.claude/agents/a.md": AGENT, "../config/skills/s/SKILL.md": SKILL}
        | {f".claude/{path}": text for path, text in PARTS.items()},
        "true",
        ["."],
    ),
    "overrides": (
        {
            **{f".claude/skills/{name}/SKILL.md": SKILL for name in ("off", "short", "typed", "on")},
            "../config/skills/mine/SKILL.md": ALIASED,
            "../config/skills/back/SKILL.md": SKILL,
            "../config/settings.json": {"skillOverrides": {"back": "off"}},
            ".claude/settings.json": {"skillOverrides": {"short": "name-only", "typed": "user-invocable-only"}},
            ".claude/settings.local.json": {"skillOverrides": {"off": "off", "back": "on", "mine": "off"}},
        },
        f"{GIT} && git init -q ../other",
        [".", "sub", "../other"],
    ),
    "plugins": plugin_layout(),
}


def marks(text):
    return set(re.findall(r"MARK-\w+-", text))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_it_sees_what_the_client_sends(tmp_path, project_dir, layout):
    files, setup, folders = LAYOUTS[layout]
    for name, content in files.items():
        path, mark = (project_dir / name).resolve(), "MARK-{}-".format(re.sub(r"\W", "_", name))
        text = content if isinstance(content, str) else json.dumps(content)
        put(path, re.sub("MARK(?!-)", mark, text).replace("STEM", path.stem))
    runs = [{"sh": setup}]
    for number, folder in enumerate(folders):
        session = ["--session-id", f"00000000-0000-4000-8000-00000000000{number}"]
        runs += [{"cwd": folder, "args": session, "turns": [f"PROMPT-{number}"]}, {"cwd": folder, "sh": EXPECT}]

    requests = run_client(tmp_path, runs)

    for number, folder in enumerate(folders):
        sent = sent_with(requests, f"PROMPT-{number}")
        expected = json.loads((tmp_path / f"out/run{2 * number + 2}.log").read_text())
        [transcript] = tmp_path.glob(f"config/projects/*/00000000-*{number}.jsonl")
        assert marks(sent) == marks(str([expected["instructions"], expected["descriptions"]])), folder
        assert [name for name in expected["names"] if not re.search(rf"\\n- {name}(?:: | \(|\\n)", sent)] == []
        assert expected["costs"].items() <= read_opening(transcript).entries.items()
    assert marks("".join(requests))
