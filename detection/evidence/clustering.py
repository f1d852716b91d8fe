"""TF-IDF and DBSCAN, without comparing everything with everything."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

_BLOCKS = 4  # A document is compared with those that share one of its heaviest words,
_WINDOW = 12  # and with only so many of them for each word. DBSCAN chains the rest together.
_PAIRS = 10_000  # Compared at once. Each takes a copy of both its vectors.

Channel = tuple[float, Sequence[Sequence[str]]]  # A weight, and each document's features of one kind.


def cluster(channels: Sequence[Channel], similarity: float, smallest: int) -> list[list[int]]:
    """Groups of alike documents, by index. The first channel holds their words.

    Two documents are as alike as the weighted sum of their cosines in each channel.
    """
    documents = channels[0][1]
    if len(documents) < max(smallest, 2) or not any(documents):
        return []
    import numpy as np
    from scipy import sparse
    from sklearn.cluster import DBSCAN

    matrices = [_tf_idf(features) * weight**0.5 for weight, features in channels if any(features)]
    vectors = sparse.hstack(matrices, format="csr")
    left, right = _nearby_pairs(matrices[0], documents)
    near = np.zeros(len(left), dtype=bool)
    for start in range(0, len(left), _PAIRS):
        some = slice(start, start + _PAIRS)
        near[some] = np.asarray(vectors[left[some]].multiply(vectors[right[some]]).sum(axis=1)).ravel() >= similarity
    own = np.arange(len(documents))
    rows, columns = np.concatenate([left[near], right[near], own]), np.concatenate([right[near], left[near], own])
    graph = sparse.csr_matrix((np.full(len(rows), 0.5), (rows, columns)), shape=(len(documents),) * 2)
    groups = defaultdict(list)
    for index, label in enumerate(DBSCAN(eps=0.5, min_samples=smallest, metric="precomputed").fit_predict(graph)):
        if label >= 0:
            groups[label].append(index)
    return list(groups.values())


def _tf_idf(documents: Sequence[Sequence[str]]) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer(analyzer=list, binary=True).fit_transform(documents)


def _nearby_pairs(words: Any, documents: Sequence[Sequence[str]]) -> tuple[Any, Any]:
    """Within a block, documents are sorted by their words, which puts the most alike side by side."""
    import numpy as np

    frequency = np.bincount(words.indices).tolist()
    terms, starts = words.indices.tolist(), words.indptr.tolist()
    entries = []
    for index in sorted(range(len(documents)), key=lambda each: sorted(documents[each])):
        shared = [term for term in terms[starts[index] : starts[index + 1]] if frequency[term] > 1]
        entries += [(term, index) for term in sorted(shared, key=lambda term: (frequency[term], term))[:_BLOCKS]]
    entries.sort(key=lambda entry: entry[0])
    block, member = np.array(entries, dtype=np.int64).reshape(-1, 2).T
    pairs = []
    for gap in range(1, _WINDOW + 1):
        same = block[gap:] == block[:-gap]
        first, second = member[:-gap][same], member[gap:][same]
        pairs.append(np.minimum(first, second) * len(documents) + np.maximum(first, second))
    return np.divmod(np.unique(np.concatenate(pairs)), len(documents))
