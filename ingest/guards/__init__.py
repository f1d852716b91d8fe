"""Guards: hooks that stop one command and say what to run instead.

`hook`, `matching` and `splitting` run before a call, under `python -I -S`. They import no `re`, `typing` or `json`,
any of which would double the run. The path of `hook` is written into users' settings, and never moves.
"""
