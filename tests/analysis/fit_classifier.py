"""Fit the message classifier's weights, and measure them on histories that the fit has not seen.

    python -m tests.analysis.fit_classifier LABELS [--write]

LABELS has a JSON object on each line, with a message's `uuid`, its `kind` and the `history` that it is from.
The database in SKILLDASH_HOME must hold those histories. `--write` replaces the product's weights.
"""

import argparse
import json
import os
from pathlib import Path

import django
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

# Each fit is drawn towards these, so that a cue which the labelled histories seldom show keeps a sensible weight.
CORRECTION_PRIOR = {
    3.0: "refusal-comment",
    2.0: "opens-no plan-comment",
    1.5: "after-refusal opens-but challenge wrong short-objection short-after-stop",
    1.0: "after-interruption instead undo restated leading-question opens-doubt forbids",
    0.5: "mid-turn then-rewritten then-undone after-edits why you-did still should opinion excess contrast negation "
    "rework assertion order",
    0.0: "question plan-set-aside image standing observed short long",
    -0.5: "after-question opens-request opens-next ships broken tiny",
    -1.0: "opens-yes pasted error-output command impersonal",
    -2.0: "review",
}
FAILURE_PRIOR = {
    2.0: "broken error-output",
    1.0: "observed short-complaint",
    0.5: "still negation image pasted",
    0.0: "after-edits question assertion why opens-doubt should tiny ships",
    -0.5: "opens-request opens-yes opens-next opinion instead leading-question rework forbids",
    -1.0: "review refusal-comment command",
}
PULL = 4.0
# F1 is highest when a message is accepted at about half the F1 that can be reached, not at one half.
ACCEPT_FROM = 0.32
WEIGHTS = Path(__file__).parents[2] / "ingest/analysis/messages/weights.py"


def load_examples(labels_path):
    from ingest.analysis.messages.cues import find_cues
    from ingest.analysis.messages.exchanges import exchanges
    from ingest.history import stream_sessions
    from ingest.models import Session

    labels = [json.loads(line) for line in labels_path.read_text(encoding="utf-8").splitlines() if line.strip()]
    sessions = stream_sessions(Session.objects.all())
    cues = {each.turn.uuid: find_cues(each) for session in sessions for each in exchanges(session)}
    return [(label["history"], label["kind"], cues.get(label["uuid"], {"nothing-to-correct"})) for label in labels]


def fit(examples, kind, prior):
    """Logistic regression. A history weighs by the root of its size, so that no one person's habits decide."""
    start = {"bias": -2.5} | {cue: weight for weight, cues in prior.items() for cue in cues.split()}
    x = np.array([[cue == "bias" or cue in cues for cue in start] for _, _, cues in examples], dtype=float)
    y = np.array([label == kind for _, label, _ in examples], dtype=float)
    histories = [history for history, _, _ in examples]
    share = np.array([histories.count(history) ** -0.5 for history in histories])
    share /= share.mean()
    centre = np.array(list(start.values()))

    def loss(weights):
        z, away = x @ weights, weights - centre
        value = share @ (np.logaddexp(0, z) - y * z) + PULL / 2 * away @ away
        return value, x.T @ (share * (expit(z) - y)) + PULL * away

    weights = minimize(loss, centre, jac=True, method="L-BFGS-B").x
    weights[0] -= np.log(ACCEPT_FROM / (1 - ACCEPT_FROM))
    return {cue: round(float(weight), 2) for cue, weight in zip(start, weights, strict=True)}


def fit_both(examples):
    return fit(examples, "correction", CORRECTION_PRIOR), fit(examples, "failure-report", FAILURE_PRIOR)


def judge(examples, weights):
    from ingest.analysis.messages.kinds import kind_of

    return [(label, kind_of(cues, *weights)) for _, label, cues in examples]


def figures(pairs, kind):
    hits = sum(label == said == kind for label, said in pairs)
    true, claimed = sum(label == kind for label, _ in pairs), sum(said == kind for _, said in pairs)
    return (
        f"F1 {2 * hits / max(true + claimed, 1):.3f}  precision {hits / max(claimed, 1):.2f}  "
        f"recall {hits / max(true, 1):.2f}  of {true}"
    )


def write(weights):
    lines = ['"""Written by tests/analysis/fit_classifier.py. A sum above zero says yes."""']
    for name, table in zip(("CORRECTION", "FAILURE_REPORT"), weights, strict=True):
        rows = [f'    "{cue}": {weight},' for cue, weight in sorted(table.items(), key=lambda row: -row[1])]
        lines += ["", f"{name} = {{", *rows, "}"]
    WEIGHTS.write_text("\n".join(lines) + "\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "skilldash.settings")
    django.setup()
    examples = load_examples(options.labels)
    held_out = []
    for history in sorted({example[0] for example in examples}):
        others = fit_both([example for example in examples if example[0] != history])
        pairs = judge([example for example in examples if example[0] == history], others)
        print(f"{history:28} {figures(pairs, 'correction')}")
        held_out += pairs
    weights = fit_both(examples)
    for kind in ("correction", "failure-report"):
        print(f"{kind + ', held out':28} {figures(held_out, kind)}")
        print(f"{kind + ', fitted':28} {figures(judge(examples, weights), kind)}")
    if options.write:
        write(weights)


if __name__ == "__main__":
    main()
