"""Lines as a diff shows them: without secrets, and with nothing hidden."""

import re

from ingest.redaction import MASK, redact

Content = str | bytes | memoryview | None

_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{1,40}-----|\Z)")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\U000e0000-\U000e007f]"
)


def lines_of(content: Content) -> list[str]:
    """With their endings, which are only those that an editor counts."""
    text = content if isinstance(content, str) else bytes(content or b"").decode(errors="surrogateescape")
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def masked(lines: list[str]) -> list[str]:
    """Line for line, so that lines are compared as they are and a changed secret still shows as a change."""
    text = _KEY.sub(lambda key: "\n".join([MASK] * (key[0].count("\n") + 1)), "".join(lines))
    shown = [redact(line.removesuffix("\r")) for line in text.split("\n")[: len(lines)]]
    shown += [MASK] * (len(lines) - len(shown))
    return [_INVISIBLE.sub(lambda found: f"<U+{ord(found[0]):04X}>", line) for line in shown]
