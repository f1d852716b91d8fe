"""A conditional logit: of each example's alternatives, any of those marked right should be chosen."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

PULL = 0.25  # Towards zero, for the weight of a cue.
WORD_PULL = 0.4
USUAL = 8  # Examples that must have a word before it gets a weight.


@dataclass
class Example:
    shared: dict  # Cues that have a weight of their own in each alternative's table.
    alternatives: list  # Each is a table's name, and its cues.
    right: list
    weight: float = 1


class Design:
    def __init__(self, examples):
        counts = Counter(
            cue for each in examples for cue in {*each.shared, *(c for _, o in each.alternatives for c in o)}
        )
        self.columns, self.usual = {}, {cue for cue, count in counts.items() if count >= USUAL or '"' not in cue}
        shared, own, self.sharing = [], [], []
        for each in examples:
            rows = {table: len(shared) + at for at, table in enumerate(dict(each.alternatives))}
            shared += [self._row(table, each.shared) for table in rows]
            own += [self._row(*alternative) for alternative in each.alternatives]
            self.sharing += [rows[table] for table, _ in each.alternatives]
        self.shared, self.own, self.sharing = self._matrix(shared), self._matrix(own), np.array(self.sharing)
        self.sizes = np.array([len(each.alternatives) for each in examples])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.right = np.concatenate([each.right for each in examples]).astype(float)
        self.importance = np.array([each.weight for each in examples])

    def _row(self, table, cues):
        kept = ((cue, value) for cue, value in cues.items() if value and cue in self.usual)
        return [(self.columns.setdefault((table, cue), len(self.columns)), float(value)) for cue, value in kept]

    def _matrix(self, rows):
        columns, values = zip(*[pair for row in rows for pair in row] or [(0, 0.0)], strict=True)
        ends = np.cumsum([0, *map(len, rows)])
        return csr_matrix((values[: ends[-1]], columns[: ends[-1]], ends), shape=(len(rows), len(self.columns)))

    def chances(self, weights):
        scores = self.own @ weights + (self.shared @ weights)[self.sharing]
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, self.starts), self.sizes)) + 1e-300
        return odds / np.repeat(np.add.reduceat(odds, self.starts), self.sizes)

    def fit(self, used=1, start=None):
        importance = self.importance * used
        pull = np.array([WORD_PULL if '"' in cue else PULL for _, cue in self.columns])

        def loss(weights):
            chances = self.chances(weights)
            right = np.add.reduceat(chances * self.right, self.starts)
            errors = np.repeat(importance, self.sizes) * chances * (1 - self.right / np.repeat(right, self.sizes))
            slope = self.own.T @ errors + self.shared.T @ np.bincount(self.sharing, errors, self.shared.shape[0])
            return pull @ weights**2 / 2 - importance @ np.log(right), slope + pull * weights

        start = np.zeros(len(self.columns)) if start is None else start
        return minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x

    def held_out(self, folds):
        """For each example, its alternatives' chances by the weights that the other folds give."""
        folds, chances = np.array(folds), np.zeros(len(self.right))
        for fold in np.unique(folds):
            own = np.repeat(folds == fold, self.sizes)
            chances[own] = self.chances(self.fit(folds != fold))[own]
        return np.split(chances, self.starts[1:])

    def tables(self, smallest=0.05):
        found = {}
        for (table, cue), weight in sorted(zip(self.columns, self.fit(), strict=True)):
            if abs(weight) >= smallest:
                found.setdefault(str(table), {})[cue] = round(float(weight), 2)
        return found
