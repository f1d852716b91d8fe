"""Print the refinement that each set of corrections leads to, for a grader to read.

    python -m tests.quality.corrections FILE

FILE is a JSON list of {"name", "skill", "meant", "occasions": [{"request", "ran", "correction", "then"}]}.
"""

import argparse
import difflib
import json
import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

import django

from tests.transcripts import Transcript


def lay_out(case, config, project):
    path = project / ".claude/skills" / case["name"] / "SKILL.md"
    path.parent.mkdir(parents=True)
    path.write_text(case["skill"], encoding="utf-8")
    for day, occasion in enumerate(case["occasions"]):
        session = Transcript(config, project, day=day).user(occasion["request"]).skill(case["name"])
        for command in occasion["ran"]:
            session.bash(command)
        session.reply("Done.").user(occasion["correction"])
        for command in occasion["then"]:
            session.bash(command)
        session.reply("Understood.").save()
    return path


@contextmanager
def staged(cases):
    """Their sessions, read into a scratch database. Gives the path of each skill."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        for variable in ("HOME", "CLAUDE_CONFIG_DIR", "SKILLDASH_HOME"):
            (scratch / variable).mkdir()
            os.environ[variable] = str(scratch / variable)
        paths = [
            lay_out(case, scratch / "CLAUDE_CONFIG_DIR", scratch / "code" / str(at)) for at, case in enumerate(cases)
        ]
        django.setup()
        from skilldash.database import prepare_database
        from skilldash.updating import update

        prepare_database()
        update()
        yield paths


def report(cases, paths, *, verbose):
    from detection.models import Proposal
    from detection.refinement.proposals import assess_item
    from ingest import clock
    from ingest.config import Config
    from skilldash.library.catalogue import load_items

    items = {item.path: item for item in load_items()}
    drafts = dict(Proposal.objects.filter(kind="refinement").values_list("target", "draft"))
    for case, path in zip(cases, paths, strict=True):
        print(f"\n## {case['name']}\nMeant: {case['meant']}")
        before, after = case["skill"].splitlines(), drafts.get(str(path), case["skill"]).splitlines()
        print("\n".join(list(difflib.unified_diff(before, after, n=1, lineterm=""))[2:]) or "No edit.")
        for lesson in assess_item(items[path], Config(), clock.now()).lessons if verbose and before == after else ():
            print(f"  {lesson.kind} {[each.text for each in lesson.evidence]}: {lesson.title} {lesson.held}")
    print(f"\n{len(drafts)} of {len(cases)} sets led to an edit.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--verbose", action="store_true", help="say why a set led to no edit")
    options = parser.parse_args()
    cases = json.loads(options.file.read_text(encoding="utf-8"))
    with staged(cases) as paths:
        report(cases, paths, verbose=options.verbose)


if __name__ == "__main__":
    main()
