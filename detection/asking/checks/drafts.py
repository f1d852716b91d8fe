"""A model's text made as safe as any draft, with frontmatter that grants nothing."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher

from detection.asking.grounds import Grounds
from detection.asking.reply import Refusal, shown
from detection.observations import checksum
from detection.safety import SafeDraft, clean, free_name, make_safe, skill_problems, slug
from detection.safety.drafts import close_gaps
from detection.safety.markdown import split_frontmatter, write_frontmatter
from ingest.installed.frontmatter import parse
from ingest.redaction import MASK

_PATH_LIKE = re.compile(r"[/\\\0]|\.\.|^[.~]|^[A-Za-z]:")
_HAPPENED = r"(?:seen|said|asked|corrected|repeated|failed|happened|came up)"
_SESSIONS = r"\d+ (?:(?:out )?of \d+ )?(?:different |separate )?sessions\b"
_FIGURE = re.compile(rf"(?i)\b(?:in|across|from) {_SESSIONS}|\b{_HAPPENED}[\w ]{{0,12}} \d+ times\b")
_FIGURE_ASIDE = re.compile(rf" *\((?:[\w ]{{0,30}}(?:{_FIGURE.pattern[4:]})|{_SESSIONS})\)", re.IGNORECASE)
_LONGEST = {"rule": 2000, "skill": 12_000}


def safe_name(name: str, home: str, taken: Collection[str]) -> str:
    if _PATH_LIKE.search(name.strip()):
        raise Refusal("Its name is a path.")
    if home == "skill" and slug(name) in taken:
        raise Refusal("A skill or command of that name is installed. More about it would be an edit.")
    return free_name(slug(name) or f"{home}-{checksum(name)[:6]}", taken)


def safe_draft(draft: str, name: str, home: str, grounds: Grounds) -> SafeDraft:
    if len(draft) > _LONGEST[home]:
        raise Refusal(f"It has {len(draft):,} characters, and a {home} may have {_LONGEST[home]:,}.")
    text = without_counts(clean(draft), grounds).strip() + "\n"
    safe = _rule(text, grounds) if home == "rule" else _skill(text, name, grounds)
    body = re.sub(r"(?m)^#.*", "", split_frontmatter(safe.text)[1])
    if not re.search(r"\w", body):
        why = f"It {safe.withheld[0][1]}, and says nothing else." if safe.withheld else "It has no instructions."
        raise Refusal(why)
    if home == "skill" and (problems := skill_problems(safe.text, name)):
        raise Refusal(problems[0])
    grounds.doubts += [(MASK, "stands where something looked like a secret")] * (MASK in safe.text)
    return safe


def safe_changes(old: str, new: str, grounds: Grounds, *, rule: bool) -> SafeDraft:
    """The lines that stay are the user's, and only the others go through the safety passes."""
    new_lines, lines, withheld = new.splitlines(), [], []
    for tag, _, _, start, end in SequenceMatcher(None, old.splitlines(), new_lines, autojunk=False).get_opcodes():
        if tag == "equal":
            lines += new_lines[start:end]
        elif start < end:
            # A line of text comes first, so that dashes here cannot pass for frontmatter.
            safe = make_safe(without_counts("\n".join([".", *new_lines[start:end]]), grounds), rule=rule)
            lines += (safe.text.rstrip("\n") if safe.withheld else safe.text).split("\n")[1:]
            withheld += safe.withheld
    text = "".join(f"{line}\n" for line in lines)
    return SafeDraft(close_gaps(text) if withheld else text, withheld)


def without_counts(text: str, grounds: Grounds) -> str:
    """Counts come from the database, and stay on the page."""
    grounds.notes += [f"Left out the model's own count: {aside.strip()}" for aside in _FIGURE_ASIDE.findall(text)]
    text = _FIGURE_ASIDE.sub("", text)
    grounds.doubts += [(figure, "is the model's own count") for figure in _FIGURE.findall(text)]
    return text


def has_count(text: str) -> bool:
    return bool(_FIGURE.search(text) or _FIGURE_ASIDE.search(text))


def _rule(text: str, grounds: Grounds) -> SafeDraft:
    while (split := split_frontmatter(text))[0]:
        text = split[1].lstrip()
        grounds.notes.append("Left out its frontmatter, which a rule does not have.")
    return make_safe(text, rule=True)


def _skill(text: str, name: str, grounds: Grounds) -> SafeDraft:
    """Any other key could grant tools, register hooks or choose a model, so the frontmatter is written anew."""
    document = parse(text)
    if not (description := " ".join(document.string("description").split())):
        raise Refusal("It has no description in its frontmatter, so it would never load.")
    fields: dict[str, object] = {"name": name, "description": description}
    if str(document.fields.get("disable-model-invocation")).lower() == "true":
        fields["disable-model-invocation"] = True
    if others := [shown(str(key), 40) for key in document.fields if key not in fields]:
        grounds.notes.append(f"Left out of its frontmatter, which grants nothing: {', '.join(others[:8])}.")
    return make_safe(f"{write_frontmatter(fields)}\n{document.body.strip()}\n")
