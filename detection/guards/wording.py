"""The sentences that ban a command outright. One that says anything more than these forms allow is not read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from detection.guards.passages import TITLE, Passage
from detection.guards.programs import ACTIONS, KNOWN
from ingest.text.lexicon import FUNCTION_WORDS, word_set

SPAN = re.compile(r"`([^`]+)`")
NEGATION = re.compile(
    r"(?i)\b(?:never|not|no|nor|avoid|instead of|rather than|forbidden|banned|bad|wrong|incorrect|fails?)\b"
    r"|n't\b|[❌✗🚫]"
)
_CONDITIONS = "if|when|whenever|while|unless|until|without|except|before|after|during|once|only|outside|inside"
_LIMITS = re.compile(rf"(?i)\b(?:{_CONDITIONS}|but|sometimes|usually|yet|for now|temporarily)\b")
_SETS_A_SCENE = re.compile(rf"(?i)\b(?:{_CONDITIONS}|in|on|for|within|under|from|to|as)\b")
_OPENS_A_SCENE = re.compile(rf"(?i)\W*(?:{_CONDITIONS}|in|on|for|within|under|from|to)\b")
_PLACES = re.compile(
    r"(?i)\b(?:ci|windows|macos|linux|wsl|production|prod|staging|dockerfiles?|containers?|releas\w+|deploy\w*|"
    r"examples?|legacy|old|obsolete|outdated|optional|humans?|contributors?|frontend|backend|troubleshooting)\b|\w/"
)
_EXCEPTION = re.compile(
    r"(?i)\b(?:unless|except\w*|however|apart from|other than|(?:is|are|'s) (?:still )?(?:fine|ok|okay|acceptable)|"
    r"(?<!not )(?<!never )(?:allowed|permitted)|you (?:may|can)|can still|still uses?|only (?:if|when|for|in|on|with)|"
    r"ask (?:me |the user )?(?:for \w+ )?first|ask for (?:approval|confirmation|permission)|no longer applies)\b"
)
# Then it is the bare command that is banned, and one with arguments is what is asked for.
_NARROWS = re.compile(
    r"(?i)\b(?:whole|entire|full|all the) (?:test )?(?:suite|tests|repo)|\b(?:a single|specific) (?:file|test)"
)
_HERE = r"(?:in|for|on|with) (?:this|the|our) (?:repo|repository|project|codebase|monorepo|machine|workspace)"
_EVERYWHERE = re.compile(
    rf"(?i)\b(?:{_HERE}|(?:for|to) (?:claude(?: code)?|(?:ai |coding )?(?:agents|assistants))|"
    r"(?:not )?to (?:do|avoid|remember|follow|know|use|run))\b|\b(?:claude|agents)\.md\b"
)

_FLAG = r"--?[a-z][\w-]*"
_NAMES = "|".join(sorted(map(re.escape, KNOWN), key=len, reverse=True))
_BARE = rf"(?:{_NAMES})(?: (?:{'|'.join(sorted(ACTIONS - KNOWN))}|{_NAMES}|{_FLAG}|`{_FLAG}`))*(?![\w-]|\.\w)"
_ONE = rf"(?:`[^`]+`(?: with `{_FLAG}`)?|{_BARE}|--no-verify)"
_ANY = rf"(?:plain |bare |raw )?{_ONE}(?:(?:,? (?:or|and|nor) |, | ?/ ?)(?:not |never )?{_ONE})*"
_VERB = r"(?P<verb>use|using|run|running|call|execute|invoke|pass)"
_NEVER = r"(?:never|do not|don'?t|must not|must never|avoid|stop)(?: ever)?"
# Only a whole job: how to run the end-to-end tests says nothing of the others.
_JOB = (
    r"(?:run|install|add|manage|build|format|lint) (?:all |the )?(?:tests|dependencies|packages|code|project) "
    r"(?:with|via|using|through)"
)
_USE = (
    rf"(?:always |only )?(?:uses?|run|{_JOB}) (?:only )?"
    rf"(?P<right>{_ONE}|the \w+ tool)(?:(?:/| or ){_ONE})*"
)
_ALWAYS = (
    rf"(?: (?:commands|here|only|always|exclusively|everywhere|{_HERE}|for everything|for all [\w -]{{1,30}}?|"
    r"(?:as the|as our|for) package manage(?:r|ment))){0,3}"
)
_END = (
    rf"(?:,? (?:here|directly|ever|again|anymore|at all|yourself|commands?|please|{_HERE}|under any circumstances))*"
    r"\)?(?P<rest>$|(?:,? (?:which|because|since)|, (?:it|they|so|as it|(?:always )?(?:use|run|go through))"
    r"|[:;]| -+| ?[—–]) ?\b.*|(?:[:;]| -+| ?[—–]) ?`.*| \([^)]*\)(?: ?[,:;—–-].*)?)"
)
_FORMS = [
    re.compile(rf"(?:(?:please|you|we|this (?:project|repo|repository)) )*{form}{_END}", re.IGNORECASE)
    for form in (
        rf"{_NEVER}(?: {_VERB})? (?P<wrong>{_ANY})",
        rf"{_USE}{_ALWAYS}(?:,| -+|,? and|;)? ?[—–(]? ?(?:not|never(?: use| run)?|instead of|rather than|"
        rf"(?:do not|don't) (?:use|run))(?: using| running| calling)? (?P<wrong>{_ANY})",
        rf"instead of (?P<wrong>{_ANY}), {_USE}",
        rf"(?P<wrong>{_ANY}) (?:is|are) (?:(?P<verb>not installed)|forbidden|banned|not allowed|prohibited)",
    )
]
# Commands that are spoken of in other words than their own.
_IDIOMS = [
    (re.compile(rf"(?i)\b({_NEVER}) {words}"), rf"\1 run `{command}`")
    for words, command in (
        (r"force[- ]push(?:ing)?(?: to any branch)?\b", "git push --force"),
        (rf"(commit|push) with `?({_FLAG})`?", r"git \2 \3"),
        (rf"(?:use|pass) `?({_FLAG})`? when (commit|push)t?ing\b", r"git \3 \2"),
        (r"(?:run|start) the dev(?:elopment)? server (?:with )?\(?`([^`]+)`\)?", r"\2"),
    )
]
_GENERAL = word_set("""
    rule important critical note warning reminder tip convention guideline guidance instruction constraint standard
    general overview tool tooling command package manager management runtime dependency dependencie environment setup
    development dev workflow git version control test testing build building lint linting style code coding stack tech
    technology project repo repository working gotcha pitfall mistake common thing standing forbidden banned safety
    security never avoid do don't dont always must run use these following any quick start reference key essential hard
    best practice preference policy basic critical absolute golden core local python node javascript typescript""")
_LABEL = re.compile(r"(?P<label>(?:`[^`]*`|[^`\"“]){1,80}?)(?:[:;]| [—–-]) +")
_LIST_OF_BANS = re.compile(
    rf"(?i)\W*(?:{_NEVER}(?: (?:use|run))?(?: any of)?(?: these| the following)?|forbidden|banned)( commands)?:?"
)
_SENTENCE = re.compile(r"(?:`[^`]*`|e\.g\.|[^.!?]|[.!?](?!\s|$))+\??")
_RECOMMENDED = re.compile(
    rf"(?i)(?<!never )(?<!not )(?<!n't )\b(?:use|run|prefer|try|needs?|takes?|requires?|go through) ({_ONE})"
)
_BY_MEANS_OF = re.compile(rf"(?i)\b{_JOB} ")
_LONGEST = 600
_HEADING = 3  # Words.


class Said(NamedTuple):
    wrong: list[str]
    right: str
    is_run: bool  # Its words show that it is about running something.


def bans_said(passage: Passage) -> Iterator[Said]:
    text, above = passage.text, passage.above
    if _NARROWS.search(prose(text)) or not holds_everywhere(passage):
        return
    if above and (opening := _LIST_OF_BANS.fullmatch(above[-1])) and text.startswith("`"):
        text = f"Never {'run' if opening[1] or 'run' in opening[0].lower() else 'use'} {text}"
    for sentence in _SENTENCE.findall(text):
        if said := _said(sentence.strip()):
            yield said
        elif _OPENS_A_SCENE.match(_EVERYWHERE.sub("", sentence)):
            return


def holds_everywhere(passage: Passage) -> bool:
    """What stands over it or under it can limit it too."""
    return not any(map(_is_a_scene, passage.above)) and not any(map(makes_an_exception, (passage.text, *passage.below)))


def makes_an_exception(text: str) -> bool:
    return bool(_EXCEPTION.search(prose(text)))


def recommended(text: str) -> list[str]:
    """The commands that it says to use."""
    return [_command(each) for each in _RECOMMENDED.findall(_BY_MEANS_OF.sub("use ", text))]


def prose(text: str) -> str:
    return SPAN.sub("``", text)


def _said(sentence: str) -> Said | None:
    sentence = re.sub(rf"(?i)^[^\w`]*(?:{_HERE},? )?", "", sentence)
    for idiom, plainly in _IDIOMS:
        sentence = idiom.sub(plainly, sentence)
    label = _LABEL.match(sentence)
    wordings = [sentence, *([sentence[label.end() :]] if label and not _is_a_scene(label["label"]) else [])]
    matches = (form.fullmatch(each) for each in wordings if len(each) <= _LONGEST for form in _FORMS)
    if not (found := next(filter(None, matches), None)) or sentence.endswith("?"):
        return None
    rest, parts = prose(found["rest"]).replace("do without it", ""), found.groupdict()
    if _LIMITS.search(rest) or _OPENS_A_SCENE.match(rest) or (rest.startswith(" (") and _PLACES.search(rest)):
        return None
    wrong = [_command(each) for each in re.findall(_ONE, found["wrong"], re.IGNORECASE)]
    wrong = wrong[:1] + [each for each in wrong[1:] if each not in ACTIONS or each in KNOWN]  # `git add`, `commit`
    is_run = (parts.get("verb") or "").lower().startswith(("run", "execute", "not installed"))
    return Said(wrong, _command(parts.get("right") or next(iter(recommended(found["rest"])), "")), is_run)


def _command(text: str) -> str:
    """Outside backticks, capitals are only emphasis."""
    words = (text if "`" in text else text.lower()).replace("` with `", " ").replace("`", "").removeprefix("$ ").split()
    return " ".join(["git", *words] if words == ["--no-verify"] else words)


def _is_a_scene(heading: str) -> bool:
    text = _EVERYWHERE.sub("", heading)
    if text.startswith(TITLE):  # It names the project more often than a part of it, in any words.
        return bool(_OPENS_A_SCENE.match(text) or _PLACES.match(text.removeprefix(TITLE)))
    if _SETS_A_SCENE.search(prose(text)) or _PLACES.search(text):
        return True
    # A short heading in words that are not known to be general may name a part of the project, or a mode of work.
    words = [word for word in re.findall(r"[a-z']+", text.lower()) if word not in FUNCTION_WORDS | KNOWN]
    is_heading = len(text.split()) <= _HEADING and not text.endswith(".")
    return is_heading and not all({word, word.removesuffix("s")} & _GENERAL for word in words)
