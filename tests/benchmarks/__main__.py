import argparse
import tempfile
from pathlib import Path

from tests.benchmarks import corpus, guards, ingestion, serving
from tests.benchmarks.measuring import SKILLDASH, fresh_environment, megabytes, peak_megabytes, show
from tests.benchmarks.pages import pages

PARTS = ("ingest", "codex", "hooks", "first", "idle", "live", "detection")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description="Prints a Markdown table.")
    parser.add_argument("histories", nargs="+", type=Path, help="config folders; the first is also measured alone")
    parser.add_argument("--codex", nargs="+", type=Path, metavar="FOLDER", help="histories to copy up to 200 MB")
    parser.add_argument("--agentsview", help="the peer's executable")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--scale", type=int, metavar="N", help="also measure N times the histories, after detection")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print("| Measure | Result |\n|---|---|")
        measure([history.resolve() for history in options.histories], Path(folder), options)


def measure(histories, scratch, options):
    together, rounds, peer = corpus.combine(histories, scratch / "together"), options.rounds, options.agentsview
    if "ingest" in options.only:
        ingestion.cold_ingest(f"`{histories[0].name}`", histories[0], scratch, rounds, peer)
        ingestion.nothing_new(ingestion.cold_ingest("all", together, scratch, rounds, peer))
    if "codex" in options.only and options.codex:
        rollouts = corpus.multiply_rollouts(options.codex, scratch / "codex", 200)
        ingestion.cold_ingest("Codex", rollouts, scratch, rounds, peer)
    if "hooks" in options.only:
        ingestion.hook(scratch)
        guards.guard(scratch)
    if "first" in options.only:
        serving.first_suggestions(together, scratch, rounds)
    if "idle" in options.only:
        serving.idle(scratch)
    if "live" in options.only:
        serving.beside_a_session(together, scratch)
    if "detection" in options.only:
        read, mined, _ = ingestion.detection("all", together, scratch, rounds)
        if options.scale:
            at_scale(corpus.multiply(together, scratch / "multiplied", options.scale), scratch, read, mined)


def at_scale(history, scratch, read_once, mined_once):
    size = f"{megabytes(history, '*.jsonl') / 1000:.1f} GB"
    read, mined, env = ingestion.detection(size, history, scratch, 1)
    show("Growth", f"ingest {read / read_once:.1f}×, detection {mined / mined_once:.1f}×")
    again = fresh_environment(scratch, history)
    for label, command in (("a cold ingest", ingestion.INGEST), ("the first detection", [*SKILLDASH, "discover"])):
        show(f"Memory of {label}, {size}", f"{peak_megabytes(command, again):.0f} MB")
    pages(env)


main()
