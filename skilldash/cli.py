"""The entry point of both `skilldash` and `manage.py`. As a hook it imports next to nothing, and never Django."""

import os
import sys

_COMMANDS = os.path.join(os.path.dirname(__file__), "management", "commands")
# A client writes the payload as it starts the hook, so any other idle input need hardly be waited for.
_GLANCE_SECONDS = 0.03
_INTERRUPTED = 130


def main() -> None:
    arguments = sys.argv[1:]
    try:
        if not _ran_as_hook(arguments):
            _run(arguments)
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more at exit.


def _ran_as_hook(arguments: list[str]) -> bool:
    declared = arguments[:1] == ["ingest"] and "--hook" in arguments and not {"-h", "--help"} & set(arguments)
    if not declared and arguments != ["ingest"]:
        return False
    from ingest.hooks import hook, payloads

    expected = declared or "CLAUDE_PROJECT_DIR" in os.environ
    payload = payloads.read_payload(hook.PATIENCE if expected else _GLANCE_SECONDS) or {}
    if not declared and not {"hook_event_name", "session_id"} & payload.keys():
        return False
    hook.handle(payload, _data_folder())
    return True


def _data_folder() -> str:
    if os.path.isabs(chosen := os.environ.get("SKILLDASH_HOME", "")):
        return chosen  # Spares the hook the import of pathlib.
    from ingest.folders import data_folder

    return str(data_folder())


def _run(arguments: list[str]) -> None:
    # Set outright: the user's shell may name the settings of a Django project of their own.
    os.environ["DJANGO_SETTINGS_MODULE"] = "skilldash.settings"
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")  # Transcripts hold more than a narrow locale can show.
    if arguments[:1] in (["--help"], ["-h"]):
        arguments = [*arguments[1:2], "--help"]
    if "--version" in arguments or arguments in (["-V"], ["version"]):
        from importlib.metadata import version

        print(f"skilldash {version('skilldash')}")
    elif arguments in (["--help"], ["-h"], ["help"]):
        print(_overview())
    else:
        import gc

        # Imports and ingestion make many objects and few cycles; by default they are searched every 700 objects.
        gc.set_threshold(50_000)
        if not arguments or arguments[0].startswith("-"):
            arguments = ["serve", *arguments]
        if _reads_everything(arguments):
            _start_early(serves=arguments[0] == "serve")
        from django.core.management import execute_from_command_line

        _refuse_unknown(arguments[0])
        _refuse_other_settings(arguments)
        execute_from_command_line(["skilldash", *arguments])
        gc.freeze()  # Nor need they be searched at exit.


def _start_early(*, serves: bool) -> None:
    from ingest.head_start import give_head_start

    if give_head_start(latest_first=serves) and serves:
        from skilldash.serving.standby import standby

        standby.start()


def _reads_everything(arguments: list[str]) -> bool:
    """A flag may be abbreviated, and `serve --demo` must read nothing of the user's."""
    harmless = not any(each.startswith(("-h", "--h", "--d")) for each in arguments)
    return arguments == ["ingest"] or (arguments[0] in ("discover", "serve") and harmless)


def command_names() -> list[str]:
    return sorted(name[:-3] for name in os.listdir(_COMMANDS) if name.endswith(".py") and not name.startswith("_"))


def _refuse_unknown(name: str) -> None:
    """Django's own commands stay available to developers, but are not advertised."""
    import django
    from django.core.management import get_commands

    if name == "help" or name in command_names():
        return
    django.setup()
    if name not in get_commands():
        from difflib import get_close_matches

        guess = "".join(f" Did you mean {match}?" for match in get_close_matches(name, command_names(), n=1))
        sys.exit(f"skilldash has no command {name!r}.{guess} Its commands are {', '.join(command_names())}.")


def _refuse_other_settings(arguments: list[str]) -> None:
    """Django reads this flag before any command does, and answers a bad one with a traceback."""
    from argparse import ArgumentError, ArgumentParser
    from importlib import import_module

    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--settings")
    parser.add_argument("--pythonpath")
    try:
        given = parser.parse_known_args(arguments)[0]
        if given.settings and not given.pythonpath:
            import_module(given.settings)
    except ArgumentError:
        pass  # The command's own parser says what is missing.
    except (ImportError, TypeError):
        print(f"skilldash: --settings: there is no module {given.settings!a}.", file=sys.stderr)
        sys.exit(2)


def _overview() -> str:
    import textwrap

    import django
    from django.core.management import load_command_class

    django.setup()
    rows = [
        textwrap.fill(f"  {name:<15}{load_command_class('skilldash', name).help}", 100, subsequent_indent=" " * 17)
        for name in command_names()
    ]
    return "\n".join(
        [
            "usage: skilldash [COMMAND] [OPTIONS]\n",
            "Finds what repeats in your coding agents' sessions and offers it back as skills, rules and agents.",
            "With no command it opens the dashboard.\n",
            "commands:",
            *rows,
            "\n`skilldash COMMAND --help` lists a command's options; `skilldash --version` prints the version.",
        ]
    )
