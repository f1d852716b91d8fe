"""The spool, from the reader's side."""

import os
from collections.abc import Iterable
from pathlib import Path

from ingest import clock
from ingest.folders import data_folder
from ingest.hooks.hook import SPOOL, is_minimal
from ingest.models import HookReport, Session

# A session that is opened and closed without a message never gets a transcript.
_REPORT_LIFE = 30 * clock.DAY


def waiting_notes() -> list[Path]:
    return sorted((data_folder() / SPOOL).glob("*.json"))


def unheeded_opt_out() -> str:
    """A warning, if the user has asked for the minimal profile and no hook is there to note it."""
    if not is_minimal(os.environ.get("SKILLDASH_HOOK_PROFILE")):
        return ""
    from ingest.hooks.registration import hooks_installed

    if hooks_installed() or hooks_installed(Path.cwd()):
        return " ".join(silenced_hooks([str(Path.cwd())]).values())
    return (
        "SKILLDASH_HOOK_PROFILE=minimal has no effect, because no hook is installed to note it; "
        "run `skilldash hooks install`, or exclude the project."
    )


def silenced_hooks(folders: Iterable[str]) -> dict[str, str]:
    """A warning for each of these folders in which the hooks are installed and do not run."""
    from ingest.hooks.registration import hooks_installed
    from ingest.hooks.silencing import silencer

    here = (folder for folder in sorted(set(folders)) if os.path.isabs(folder) and os.path.isdir(folder))
    return {
        folder: f"{setting} silences the hooks, so SKILLDASH_HOOK_PROFILE=minimal keeps no session out in {folder}."
        for folder in here
        if (setting := silencer(Path(folder))) and (hooks_installed() or hooks_installed(Path(folder)))
    }


def deliver_reports(now: int) -> None:
    """Hand start sources and end reasons to the sessions that have appeared since."""
    for report in HookReport.objects.filter(session_id__in=Session.objects.values("id")):
        session = Session.objects.filter(id=report.session_id)
        if report.source:
            session.filter(hook_source="").update(hook_source=report.source, stale=True)
        if report.reason:
            session.update(hook_reason=report.reason, stale=True)
        report.delete()
    HookReport.objects.filter(at__lt=now - _REPORT_LIFE).delete()
