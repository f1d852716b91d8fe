"""Fit the weights by which corrections become an edit, and measure them on cases that the fit has not seen.

    python -m tests.quality.fit_edits [--write]

The cases are in corrections.jsonl.xz. Models that had not seen the code wrote and labelled them. Each has a skill,
three wordings of one correction (`occasions`), the `edits` that they ask for, and sometimes three unrelated messages
(`others`) and a verdict on each of the `sentences` that could be taken from the three.
"""

import argparse
import json
import lzma
import tempfile
from collections import Counter
from itertools import combinations
from pathlib import Path

from tests.quality.corrections import staged
from tests.quality.logit import Design, Example

CORPUS = Path(__file__).with_name("corrections.jsonl.xz")
FOLDS = 4
NEEDED = 3
VERDICTS = ("as labelled", "another edit", "no edit")


def load_cases():
    """With the occasions that the product finds in them."""
    with lzma.open(CORPUS, "rt", encoding="utf-8") as lines:
        cases = [json.loads(line) for line in lines]
    with staged([each | {"occasions": each["occasions"] + each["others"]} for each in cases]) as paths:
        from detection.refinement.scanning import load_occasions

        for case, path in zip(cases, paths, strict=True):
            case["seen"] = [each for each in load_occasions(str(path)) if each.sign in ("correction", "remark")]
    return cases


def yes_or_no(table, cues, yes):
    return Example({}, [(table, cues), ("no", {})], [yes, not yes])


def pair_examples(case):
    from detection.refinement.likeness import cues_of
    from detection.refinement.readings import readings_of

    readings = readings_of(case["seen"], case["skill"]) if case["others"] and case["edits"] else []
    return [
        yes_or_no("likeness", cues_of(a, b), at < NEEDED) for (_, a), (at, b) in combinations(enumerate(readings), 2)
    ]


def plain(text):
    return text.replace("`", "").lower()


def sentence_examples(case):
    from detection.refinement.phrasing import phrasings
    from detection.refinement.readings import readings_of

    verdicts = {plain(text): verdict for text, verdict in case.get("sentences", {}).items()}
    found = phrasings(readings_of(case["seen"], case["skill"])[:NEEDED]) if verdicts else {}
    return [
        yes_or_no(table, cues, verdicts[plain(text)] in wanted)
        for text, cues in found.items()
        if plain(text) in verdicts
        for table, wanted in (("stands", ("whole", "part")), ("whole", ("whole",)))
    ]


def situations(case):
    """The case itself, and those made from it in which no edit is right, or only a rule. With how much each counts."""
    from detection.refinement.amendments.candidates import Kind
    from tests.quality.edit_labels import Gold

    own, others = case["seen"][:NEEDED], case["seen"][NEEDED:]
    gold = Gold(case["skill"], case["edits"], case["kind"], [run for each in own for run in each.steps])
    yield "as written", case["skill"], own, gold.agrees, 1
    if case["edits"]:
        yield "already mended", gold.after, own, lambda each: False, 0.1
    if silent := gold.without_the_contrary():
        yield "the skill is silent", silent, own, lambda each: each.gist == Kind.RULE, 0.3
    if others:
        yield "unrelated", case["skill"], [own[case["writer"] % NEEDED], *others[:2]], lambda each: False, 0.4


def weigh(skill, occasions):
    from detection.refinement.amendments.candidates import Case
    from detection.refinement.amendments.choosing import alternatives
    from detection.refinement.phrasing import best_phrasing
    from detection.refinement.readings import readings_of

    readings = readings_of(occasions, skill)
    case = Case(readings, best_phrasing(readings))
    return case, alternatives(case, NEEDED)


def edit_examples(case):
    from detection.refinement.amendments.choosing import cues_of

    found = []
    for _, skill, occasions, agrees, weight in situations(case):
        weighed, offered = weigh(skill, occasions)
        right = [agrees(each) for each in offered[1:]]
        alternatives = [(str(each.kind), each.cues) for each in offered]
        found.append(Example(cues_of(weighed), alternatives, [not any(right), *right], weight))
    return found


def outcomes(case, chances):
    """What would be proposed in each of its situations, by weights that were fitted without its writer."""
    from detection.refinement.amendments.choosing import likeliest
    from detection.refinement.amendments.restraint import why_not

    for (name, skill, occasions, agrees, _), own in zip(situations(case), chances, strict=True):
        weighed, offered = weigh(skill, occasions)
        best, sureness = likeliest(offered, own)
        held = why_not(best, sureness, weighed, NEEDED) or not any(best.drafts())
        kind = f"as written: {case['kind']}" if name == "as written" else name
        yield kind, "no edit" if held else "as labelled" if agrees(best) else "another edit"


def use(tables, path):
    """Each stage is fitted on what the one before it gives."""
    from detection.refinement import weights

    path.write_text(json.dumps(tables, indent=0, ensure_ascii=False, sort_keys=True) + "\n", encoding="utf-8")
    weights.PATH = path
    weights.tables.cache_clear()


def fit(cases, path):
    tables = {}
    for examples in (pair_examples, sentence_examples):
        tables |= Design([each for case in cases for each in examples(case)]).tables()
    use(tables, path)
    examples = [edit_examples(case) for case in cases]
    design = Design([each for own in examples for each in own])
    use(tables | design.tables(), path)
    chances = iter(
        design.held_out([case["writer"] % FOLDS for case, own in zip(cases, examples, strict=True) for _ in own])
    )
    return Counter(
        each for case, own in zip(cases, examples, strict=True) for each in outcomes(case, [next(chances) for _ in own])
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--write", action="store_true", help="replace the weights that ship")
    options = parser.parse_args()
    cases = load_cases()
    from detection.refinement.weights import PATH

    with tempfile.TemporaryDirectory() as folder:
        counts = fit(cases, PATH if options.write else Path(folder, PATH.name))
    print(f"{'':24}" + "".join(f"{each:>14}" for each in VERDICTS))
    for kind in sorted({kind for kind, _ in counts}):
        print(f"{kind:24}" + "".join(f"{counts[kind, each]:14}" for each in VERDICTS))


if __name__ == "__main__":
    main()
