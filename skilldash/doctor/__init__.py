"""Checking the set-up, and saying how to mend what is wrong."""

from collections.abc import Iterator

from ingest.config import Config, config_path, load_config
from skilldash.doctor import folders, guards, hooks, instructions, storage
from skilldash.doctor.findings import Finding, Level
from skilldash.failures import EXPECTED, explain


def examine(now: int, *, thorough: bool) -> list[Finding]:
    """`thorough` adds the checks that go through the whole database and every transcript folder, and runs hooks."""
    config, findings = _settings()
    checks: dict[str, Iterator[Finding]] = {
        folders.DATA: folders.check_data_folder(),
        folders.HISTORY: folders.check_sources(config, thorough=thorough),
        hooks.AREA: hooks.check_hooks(now, thorough=thorough),
        storage.AREA: storage.check_database(config, now, thorough=thorough),
        guards.AREA: guards.check_guards(thorough=thorough),
        instructions.AREA: instructions.check_instructions(),
    }
    for area, check in checks.items():
        try:
            for finding in check:
                findings.append(finding)
        except EXPECTED as error:
            findings.append(Finding(area, Level.BAD, explain(error)))
    return findings


def _settings() -> tuple[Config, list[Finding]]:
    path = config_path()
    try:
        config = load_config()
    except EXPECTED as error:
        remedy = "Correct that, or delete the line to get the default. Until then nothing is read."
        return Config(), [Finding("Settings", Level.BAD, explain(error), remedy)]
    if not config.enabled:
        remedy = f"Set `enabled: true` in {path} to go on."
        return config, [Finding("Settings", Level.WARN, "Observing is switched off, so nothing is read.", remedy)]
    message = f"{path} is valid." if path.exists() else f"The defaults apply; {path} can change them."
    return config, [Finding("Settings", Level.GOOD, message)]
