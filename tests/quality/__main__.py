"""Score the suggestions on a folder of histories and keys, or without one on the planted habits.

python -m tests.quality [--verbose] [FOLDER [HISTORY ...]]
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from tests.quality.choosing import inbox
from tests.quality.histories import load, names_in
from tests.quality.keys import TOP, flaws_of, line, tally
from tests.quality.planted import plant


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("histories", nargs="*")
    parser.add_argument("--verbose", action="store_true", help="print each draft, and what was missed")
    options = parser.parse_args()
    total = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or plant(Path(scratch))
        for name in options.histories or names_in(folder):
            history = load(folder, name)
            shown = inbox(history.proposed)[:TOP]
            total.update(counts := tally(shown, history.key))
            print(line(name, counts))
            if options.verbose:
                explain(shown, history.key)
    print(line("all", total))


def explain(ranked, key):
    for shown in ranked:
        print(f"\n## {shown.name}", [each.id for each in key if each.is_in(shown)], *flaws_of(shown.draft))
        print(shown.draft.rstrip())
    print("\nMissed:", *(each.id for each in key if not any(map(each.is_in, ranked))), "\n")


main()
