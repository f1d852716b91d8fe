import argparse
import tempfile
from pathlib import Path

from tests.benchmarks import corpus, guards, ingestion
from tests.benchmarks.measuring import fresh_environment, megabytes, peak_megabytes, show
from tests.benchmarks.pages import pages


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description="Prints a Markdown table.")
    parser.add_argument("histories", nargs="+", type=Path, help="config folders; the first is also measured alone")
    parser.add_argument("--agentsview", help="the peer's executable")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--scale", type=int, metavar="N", help="also measure N times the histories")
    options = parser.parse_args()
    histories = [history.resolve() for history in options.histories]

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        print("| Measure | Result |\n|---|---|")
        together = corpus.combine(histories, scratch / "together")
        ingestion.cold_ingest(f"`{histories[0].name}`", histories[0], scratch, options.rounds, options.agentsview)
        ingestion.nothing_new(ingestion.cold_ingest("all", together, scratch, options.rounds, options.agentsview))
        ingestion.hook(scratch)
        guards.guard(scratch)
        read, mined, _ = ingestion.detection("all", together, scratch, options.rounds)
        if options.scale:
            at_scale(corpus.multiply(together, scratch / "multiplied", options.scale), scratch, read, mined)


def at_scale(history, scratch, read_once, mined_once):
    size = f"{megabytes(history, '*.jsonl') / 1000:.1f} GB"
    read, mined, env = ingestion.detection(size, history, scratch, 1)
    show("Growth", f"ingest {read / read_once:.1f}×, detection {mined / mined_once:.1f}×")
    show(
        f"Memory of a cold ingest, {size}",
        f"{peak_megabytes(ingestion.INGEST, fresh_environment(scratch, history)):.0f} MB",
    )
    pages(env)


main()
