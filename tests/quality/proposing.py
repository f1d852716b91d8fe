"""Reads the history that the environment points at, and prints all that does not depend on the weights."""

import sys

import django
import msgspec


def main():
    django.setup()
    from detection.candidates.mined import known_to, project_groups
    from detection.mining import propose
    from detection.observations import Observations
    from detection.selection.outdated import mark_outdated
    from ingest import clock
    from ingest.config import Config
    from ingest.pipeline import ingest
    from skilldash.database import prepare_database
    from tests.quality.histories import Proposed

    prepare_database()
    ingest()
    seen = Observations(Config(), clock.now())
    found = [propose(seen.sessions(group), known_to(seen, group), seen.config) for group in project_groups(seen)]
    for patterns in found:
        mark_outdated(patterns)
    sys.stdout.buffer.write(msgspec.msgpack.encode(Proposed(found, seen.now)))


if __name__ == "__main__":
    main()
