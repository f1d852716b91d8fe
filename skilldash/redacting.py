"""Taking newly recognised secrets out of the journal, as far as Undo allows."""

from ingest.privacy.sweep import Sweep, without
from skilldash.models import Change


def drop_undone_secrets(sweep: Sweep) -> None:
    """The copies of files that are in place stay exact. An undone change that brought a secret in goes."""
    for change in Change.objects.filter(state=Change.State.UNDONE, proposal__isnull=False) if sweep.secrets else ():
        before, after = ((each or b"").decode(errors="replace") for each in change.contents)
        if without({secret for secret in sweep.secrets if secret not in before}, after) != after:
            Change.objects.filter(id=change.part_of_id or change.id).delete()
