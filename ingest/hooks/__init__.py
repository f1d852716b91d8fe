"""Claude Code's hooks: they leave a note in the spool and wake the worker.

`hook`, `payloads`, `notice` and `waking` run while the user waits, under `python -I -S`. They import nothing
but `os`, `sys`, `time` and C modules: `json` or `pathlib` alone would double the run.
"""
