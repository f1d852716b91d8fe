"""From ranked patterns to the candidates in the inbox."""
