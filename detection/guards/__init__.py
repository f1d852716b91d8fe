"""Rules that ban a command, the calls that break them, and the guards that would hold them."""
