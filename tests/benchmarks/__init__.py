"""Speed, as ratios within one run. See docs/benchmarks.md. Nothing here is a test."""
