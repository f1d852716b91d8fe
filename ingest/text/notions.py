"""Things that corrections often say, each in words that share no stem. English only."""

import re
from functools import lru_cache

ASKING, BREVITY = "asking", "brevity"

_NOTIONS = {
    ASKING: r"ask(?:ing)? (?:me|first|before|which|where)|(?:just|had|to) ask(?:ed)?\b(?! for)|ask\W*$"
    r"|sign(?:ed)? off|heads[- ]up|(?:a|my) (?:say|call)\b|sa(?:id|y|ying) (?:yes|go)\b|(?:i|i've|me) sa\w+ so\b|okays"
    r"|a go-?ahead|(?:from|with) me\b|i(?:'ll)? (?:decide|say which)|until i'?ve"
    r"|without (?:even )?(?:ask|check|confirm|tell|show)ing|(?:didn'?t|never) ask(?! for)"
    r"|my (?:ok(?:ay)?|approval|go-?ahead|sign-?off|confirmation|permission|say-so|yes)|(?:check|confirm) with me"
    r"|wait (?:for (?:me|my|an? (?:yes|ok))|until i)|never approved"
    r"|went ahead|(?:by|past) me\b|who (?:said(?! what)|told you)"
    r"|show (?:it to )?me\b.*\b(?:before|first|wait|until|decide)"
    r"|(?:let me|i (?:want(?:ed)?|need|like) to) (?:see|review|approve|read|sign|decide)"
    r"|until i (?:say|approve|confirm)|without me \w+ing|i (?:didn'?t|never) (?:ok(?:ay)?|approve)\b",
    BREVITY: r"too (?:long|verbose|wordy|much)|short(?:er|en)?\b|concise|brief|terse|tl;?dr|essay|novel\b|wall of text"
    r"|(?:\d+|one|two|three|five|a few) (?:bullets?|lines?|sentences?|paragraphs?|words)|cut (?:\w+ )?down|trim",
    "looking": r"look(?:ing)? (?:at|for|first)|even look|check (?:what|if|whether|for)|see (?:what|if|whether)|blindly"
    r"|search",
    "copy": r"back(?:ed)? ?ups?\b|dump|snapshot of|a snapshot|(?:save|keep|make|take) a copy",
    "rehearsal": r"dry[- ]?run|preview|check mode|what-?if",
    "stopping": r"kill|shut (?:\w+ ){0,3}?down|shutdown|tear (?:\w+ ){0,3}?down|teardown|clean ?up|(?:left|still) "
    r"(?:\w+ ){0,3}?(?:running|up\b)|stop the|orphan",
    "duplicate": r"dupe|duplicate|already (?:exists?|reported|filed|open|ha(?:s|ve) one)|existing",
    "destroying": r"wip(?:e|ing)|eras(?:e|ing)|blanked|nuk(?:e|ing)|destroy|clobber|overwr[io]t|blew away"
    r"|db:drop|dropdb",
    "posting": r"post(?:s|ed|ing)?\b|commenting|publish|sen[dt]\b|submit",
    "ci": r"ci\b|pipeline|checks\b|green\b",
    "container": r"docker|container|compose\b|the host\b",
    "letter case": r"(?:sentence|title|lower|upper)[- ]?case|capital|caps\b|shouting",
    "emoji": r"emoji|emoticon|gitmoji|plain text|text only|sparkles|rockets?\b|little (?:pic|icon)|icons?\b"
    r"|[\u2600-\u27bf\U0001f300-\U0001faff]",
    "lead": r"(?:at|to|on|up) the top|(?:lead|start|open|begin)s? with|up ?front|bur(?:y|ied)|(?:answer|goes) first",
    "audience": r"user[- ](?:facing|visible)|customers?\b|internal|chores?\b|refactor",
    "tone": r"jargon|plain (?:english|words|language)|marketing|hype|fluff|buzzword|salesy|corporate"
    r"|technical|internals|implementation|(?:class|function|method) names|class(?:es)? (?:and|or) (?:function|method)",
    "rebuilding": r"clean\b(?! (?:up|work))|re-?(?:build|compil)|from scratch|incremental|full[- ]refresh"
    r"|build (?:cache|output)|target(?:/| (?:folder|dir))|build/",
    "generating": r"regen|codegen|generated?\b|stale\b",
    "restarting": r"restart|bounce|reload|in memory",
    "migrating": r"migrat|schema\b|(?:column|table) (?:does ?n[o']t exist|existed)|(?:new|undefined) (?:column|table)",
    "upgrading": r"upgrad|bumps?\b|deps\b|lock ?file|\w\.lock\b|pinned|renovate|dependabot|up to date",
    "pushing": r"push|remote\b|(?:keep|stay)s? (?:\w+ )?local",
    "showing": r"browser tab|pop(?:ped|s)? up|open(?:ing)? (?:it|the report)|show-report|html report",
    "layout": r"bullets?|a list|list item|(?:a|markdown|no\.?|use|render|^) ?tables?\b(?! names?)|paragraphs?|prose\b"
    r"|wall of text|essay|pipes|in columns",
    "spelling": r"british|american|uk\b|spell",
    "docstring": r"docstring|numpy(?:doc| style| format| and)|scipy d|google style|sphinx|args:|param(?:s|eters)?\b",
    "exporting": r"(?:named|default)[ -]export|export default|import \{|importable",
    "ranking": r"severity|serious|worst|blockers?\b|rank|priorit|sort(?:ed)? (?:\w+ )?by|reorder|chronolog"
    r"|(?:old|new|soon)est first|in (?:the )?order (?:of|they|in which)",
    "time zone": r"utc\b|zulu|time ?zone|pacific|local time|24[ -]?h|\d [ap]m\b",
    "translating": r"translat|locale|crowdin|languages|french|german|japanese|spanish",
    "locking": r"lock(?:s|ed|ing)\b|block(?:s|ing)? (?:\w+ )?writes|non-?(?:b?locking)|concurrent",
    "hype": r"hype|salesy|upbeat|celebrat|excit|enthusias|thrilled|like an? (?:\w+ )?ad\b|gush",
    "praise": r"prais|compliment|flatter|(?:did|done) well|(?:great|nice|good) (?:work|job)|encourag|pep talk",
    "apology": r"apolog|sorry|grovel|inconvenience",
    "preamble": r"intro(?:duction)?\b|preamble|recap|(?:first|opening) paragraph|open with a (?:paragraph|summary)",
    "citing": r"page numbers?|cit(?:e|ation)|sources?\b|where (?:\w+ ){1,2}(?:comes?|came) from",
    "people": r"blame|individuals?\b|(?:by|with) roles?\b|roles only|by name|full name"
    r"|names? (?:of )?the (?:person|engineer)|'s name|not who",
    "location": r"file and line|(?:path|file):line|line numbers?|exact location",
    "mood": r"imperative|(?:past|present) tense",
    "prefix": r"conventional|prefix|(?:feat|fix|chore)[(:]",
    "numbering": r"bump|increment|(?:build|version) (?:number|no\b|code)|go up by",
}
# A text is written in one of these manners or it is not.
MANNERS = frozenset(("hype", "praise", "apology"))
# Of each of these a text has one form, so two sentences about it that differ are at odds.
FORMS = frozenset(
    (
        "letter case",
        "emoji",
        "layout",
        "spelling",
        "docstring",
        "exporting",
        "people",
        "ranking",
        "time zone",
        "prefix",
        "mood",
    )
)
_PATTERNS = {name: re.compile(rf"(?i)(?<![a-z])(?:{pattern})") for name, pattern in _NOTIONS.items()}
_QUOTED = re.compile(r"""(?<!\w)["'`](\w[^"'`]{2,80})["'`](?!\w)""")
_REST_OF_WORD = re.compile(r"\w*")
_NOT_TO_ASK = re.compile(
    r"(?i)(?<!you )\b(?:don'?t|do not|stop|quit|no need to) (?:ask|check(?:ing)? with|confirm)[^,.;]*"
)

# One thing has to come before another, or after it.
_SOONER = re.compile(
    r"(?i)\b(?:before(?:hand)?|(?<!the )(?<!a )first|until|prior to|blindly|without \w+ing|(?:and )?wait(?: for|$)"
    r"|only (?:after|once|when))\b"
)
_NOT_FIRST = re.compile(
    r"(?i)\b(?:don'?t|do not|never|no need to|stop)\b[^,.;]* first\b|(?:s not|isn'?t|won'?t|doesn'?t) [^,.;]*until\b"
)
LATER = re.compile(
    r"(?i)(?<!only )\b(?:after(?:wards?)?|at the end|(?:when|once) (?:you(?:'re| are)|ur|it'?s|\w+ (?:is|are)) ?"
    r"(?:done|finished)|when (?:done|finished))\b"
)


@lru_cache(maxsize=4096)
def notions_in(text: str) -> frozenset[str]:
    plain = _NOT_TO_ASK.sub("", re.sub(r"\b(?:till|til)\b", "until", text.replace("’", "'")))
    quoted = set(_QUOTED.findall(plain))
    by_example = ["letter case"] * (len(set(map(str.lower, quoted))) < len(quoted))
    return frozenset(name for name, pattern in _PATTERNS.items() if pattern.search(plain)).union(by_example)


def notion_words(name: str, text: str) -> list[str]:
    """The words by which a text speaks of a notion. None for any other name."""
    found = _PATTERNS[name].finditer(text) if name in _PATTERNS else ()
    return [each[0] + _REST_OF_WORD.findall(text, each.end())[0] for each in found]


def wants_sooner(text: str) -> bool:
    """ "Do not uninstall it first" wants nothing done, and "it is not live until" has nothing wait."""
    return bool(_SOONER.search(_NOT_FIRST.sub("", text)))
