"""Whether a line runs a banned command. The hook, the backtest and the count of breaches all ask here."""

from ingest.guards.splitting import simple_commands

# They run the rest of their words; the value is their options that take one. The client sees through the same ones
# when it decides whether to start the hook.
_WRAPPERS = {
    "command": "",
    "env": "-u -C",
    "exec": "",
    "nice": "-n",
    "nohup": "",
    "sudo": "-u -g",
    "time": "",
    "timeout": "-k -s",
    "xargs": "-n -I -P -L -d",
}
_MESSAGES = ("-m", "--message", "--body", "--title")  # What follows is text, even if it looks like a flag.
_VALUED = {
    "git": "-C -c -m -F --git-dir --work-tree --message --grep",
    "gh": "-R -b -t --repo --body --title",
    "npm": "-w --prefix --workspace",
    "pnpm": "-C -F --dir --filter",
    "yarn": "--cwd",
    "bun": "--cwd --filter",
    "uv": "--project --directory --with --python",
    "python": "-m -c",
    "python3": "-m -c",
    "pytest": "-k -m -n -p",
    "make": "-C -f",
    "docker": "-f -p --file --context --profile",
    "kubectl": "-n --namespace --context",
}
# Elsewhere one dash can open a long option, as in `find -delete`.
_JOIN_FLAGS = ("git", "rm", "cp", "mv", "ls", "grep", "chmod", "chown", "tar", "docker", "curl", "rsync", "sed")
_SAME = {
    "git push": {"-f": "--force"},
    "git commit": {"-n": "--no-verify", "-a": "--all"},
    "git add": {"-A": "--all", "-f": "--force"},
    "git clean": {"-f": "--force", "-n": "--dry-run"},
    "rm": {"-f": "--force", "-r": "--recursive", "-R": "--recursive"},
    "npm": {"-g": "--global"},
    "pnpm": {"-F": "--filter"},
}
SHORT_FORMS = {"npm": {"i": "install", "t": "test"}, "pnpm": {"i": "install", "t": "test"}}
_HARMLESS = frozenset(("--help", "--version", "--dry-run"))


class Command:
    """A program with its operands in order, and its flags in any."""

    def __init__(self, words: list[str]) -> None:
        self.words, self.program = words, words[0].removeprefix("./")
        self.operands: list[str] = []
        flags = self._sort(words[1:])
        if self.operands:
            self.operands[0] = SHORT_FORMS.get(self.program, {}).get(self.operands[0], self.operands[0])
        same = _SAME.get(self.program) or _SAME.get(" ".join([self.program, *self.operands[:1]]), {})
        self.flags = {same.get(name, name) for name, _ in flags}
        self.values = {(same.get(name, name), value) for name, value in flags if value}

    def covers(self, other: "Command") -> bool:
        """Whether the other is this command, perhaps with more."""
        return (
            self.program == other.program
            and self.operands == other.operands[: len(self.operands)]
            and self.flags <= other.flags
            and self.values <= other.values
        )

    def _sort(self, words: list[str]) -> list[tuple[str, str]]:
        """Fill in the operands, and return each flag with its value."""
        flags: list[tuple[str, str]] = []
        valued, waiting = _VALUED.get(self.program, "").split(), ""
        for index, word in enumerate(words):
            if waiting and (waiting in _MESSAGES or not word.startswith("-")):
                flags.append((waiting, word))
                waiting = ""
            elif word == "--":
                self.operands += words[index + 1 :]
                return [*flags, (word, "")]
            elif word.startswith("-") and word != "-":
                flags += self._flags(word, valued)
                waiting = flags[-1][0] if flags[-1][0] in valued and not flags[-1][1] else ""
            else:
                self.operands.append(word)
        return flags

    def _flags(self, word: str, valued: list[str]) -> list[tuple[str, str]]:
        if word.startswith("--") or self.program not in _JOIN_FLAGS:
            name, _, value = word.partition("=")
            return [(name, value)]
        flags: list[tuple[str, str]] = []
        for index, letter in enumerate(word[1:], start=2):
            if f"-{letter}" in valued and self.program != "docker":
                return [*flags, (f"-{letter}", word[index:])]
            flags.append((f"-{letter}", ""))
        return flags


class Matcher:
    """Each of `banned` and `allowed` is a program and some of its arguments, with spaces between."""

    def __init__(self, banned: "list[str] | tuple[str, ...]", allowed: "list[str] | tuple[str, ...]" = ()) -> None:
        self.banned = [Command(each.split()) for each in banned]
        self.allowed = [Command(each.split()) for each in allowed]

    def find(self, line: str) -> str:
        """The first command of the line that is banned; empty if there is none."""
        if not any(ban.program in line for ban in self.banned):
            return ""
        return next((" ".join(command.words) for command in commands_in(line) if self.stops(command)), "")

    def stops(self, command: Command) -> bool:
        banned = any(ban.covers(command) and not _only_looks(command, ban) for ban in self.banned)
        return banned and not any(each.covers(command) for each in self.allowed)


def _only_looks(command: Command, ban: Command) -> bool:
    listing = bool(ban.operands) and command.operands[len(ban.operands) :][:1] in (["list"], ["show"])
    version = command.words[1:] in (["-v"], ["-V"]) and not ban.flags and command.program != "pytest"
    return listing or version or bool(_HARMLESS & (command.flags - ban.flags))


def commands_in(line: str) -> list[Command]:
    """`sudo npm ci` is both a `sudo` and an `npm`."""
    found = []
    for words in simple_commands(line):
        while words := _without_assignments(words):
            found.append(Command(words))
            words = _wrapped(words)
    return found


def _without_assignments(words: list[str]) -> list[str]:
    for index, word in enumerate(words):
        if "=" not in word or not word.partition("=")[0].isidentifier():
            return words[index:]
    return []


def _wrapped(words: list[str]) -> list[str]:
    if words[0] not in _WRAPPERS or words[:2] in (["command", "-v"], ["command", "-V"]):
        return []
    valued, index = _WRAPPERS[words[0]].split(), 1
    while index < len(words) and (words[index].startswith("-") or words[index][:1].isdigit()):
        index += 2 if words[index] in valued else 1
    return words[index:]
