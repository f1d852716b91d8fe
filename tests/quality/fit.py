"""Fit the weights that choose suggestions, and score each history by weights that were fitted without it.

    python -m tests.quality.fit FOLDER [HISTORY ...] [--write]

The planted habits are always among the examples. `--write` replaces the product's weights.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from detection.selection import weights
from detection.selection.features import WEIGHED, features_of
from detection.selection.gates import recurs, why_unfit
from ingest.config import Config
from tests.quality.choosing import as_shown, inbox
from tests.quality.histories import load, names_in
from tests.quality.keys import line, tally
from tests.quality.planted import plant

# The fit is drawn towards these, since a few dozen examples cannot settle thirty weights. No key has refinements,
# repairs or agents, so theirs stay as they are here. A feature that is not listed starts from 0.
PRIOR = {
    2.5: "chain retyped own-steps repair",
    2.0: "lasting misuse refinement",
    1.5: "ban tool verbatim follow-up agents-note spelt-out",
    1.0: "worded prerequisite",
    0.5: "rider correction noted sessions days agent",
    -0.5: "chore topic",
    -1.0: "agents-words pasted",
    -1.5: "harmless",
    -2.0: "plain-steps vague missing",
}
BIAS, PULL = -2.0, 2.0
PLANTED = 0.25  # What a planted example counts for beside a real one. They are many, and alike.


def examples_of(history, share=1.0):
    """Only what the scale decides about: the gates have settled the rest."""
    patterns = [each for patterns in history.proposed.repositories for each in patterns]
    open_ones = [p for p in patterns if not p.left_out and recurs(p, Config().threshold) and not why_unfit(p)]
    return [(features_of(p), any(each.is_in(as_shown(p)) for each in history.key), share) for p in open_ones]


def fit(examples):
    prior = {name: weight for weight, names in PRIOR.items() for name in names.split()}
    centre = np.array([BIAS, *(prior.get(name, 0) for name in WEIGHED)])
    x = np.array([[1, *(features.get(name, 0) for name in WEIGHED)] for features, _, _ in examples], dtype=float)
    y, share = (np.array([each[column] for each in examples], dtype=float) for column in (1, 2))

    def loss(guess):
        z, away = x @ guess, guess - centre
        value = share @ (np.logaddexp(0, z) - y * z) + PULL / 2 * away @ away
        return value, x.T @ (share * (expit(z) - y)) + PULL * away

    bias, *rest = (round(float(each), 2) + 0 for each in minimize(loss, centre, jac=True, method="L-BFGS-B").x)
    return bias, dict(zip(WEIGHED, rest, strict=True))


def write(bias, table):
    rows = [f'    "{name}": {weight},' for name, weight in sorted(table.items(), key=lambda row: -row[1])]
    lines = ['"""Written by `python -m tests.quality.fit`. Each weight is in log-odds."""', "", f"BIAS = {bias}"]
    Path(weights.__file__).write_text("\n".join([*lines, "WEIGHTS = {", *rows, "}", ""]), encoding="utf-8")


def report(histories, planted):
    examples = {history.name: examples_of(history) for history in histories}
    total = Counter()
    for history in histories:
        others = [each for name in examples if name != history.name for each in examples[name]]
        total.update(counts := tally(inbox(history.proposed, fit(planted + others)), history.key))
        print(line(history.name, counts))
    print(line("all, each left out", total))
    return fit(planted + [each for own in examples.values() for each in own])


def planted_examples():
    with tempfile.TemporaryDirectory() as scratch:
        folder = plant(Path(scratch))
        return [each for name in names_in(folder) for each in examples_of(load(folder, name), PLANTED)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("histories", nargs="*")
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    histories = [load(options.folder, name) for name in options.histories or names_in(options.folder)]
    fitted = report(histories, planted_examples())
    if options.write:
        write(*fitted)


if __name__ == "__main__":
    main()
