import msgspec


class Step(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A call, or one command of a shell call, reduced to what repeats."""

    name: str  # `mise run lint`, `gh pr view`, `edit *.go`, `search`
    text: str = ""  # A shell command with its arguments, without redirections and trailing filters.
    folder: str = ""  # Where a `cd` in the same call had led.
