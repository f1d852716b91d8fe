"""Secrets that people give in a sentence."""

import re
from collections.abc import Iterator

from ingest.secrets.rule import Match, Rule, Span, text_before, where
from ingest.secrets.values import bare, is_key, is_literal, is_password, is_phrase, is_place, is_quoted, is_unmistakable

# A sentence's own punctuation stays. An exclamation mark is more often a password's.
_WORD = r"""(?P<secret>"[^"\n]{1,100}"|'[^'\n]{1,100}'|`[^`\n]{1,200}`|[!#-&*-~]{0,400}[!#-&*+/-9=@-Z^_a-z~])"""
_PASSWORDS = (
    *("password", "passwd", "passphrase", "passcode", "passwort", "kennwort", "contraseña", "senha", "mot de passe"),
    *("wachtwoord", "hasło", "пароль", "パスワード", "密码", "密碼", "비밀번호"),
)
_KEYS = (
    "key",
    "token",
    "secret",
    "cred",
    "schlüssel",
    "clave",
    "clé",
    "ключ",
    "токен",
    "キー",
    "トークン",
    "密钥",
    "金鑰",
)
_PASSWORD = rf"(?<!1)(?i:{'|'.join(_PASSWORDS)}|\bpw\b|\b(?:pwd|pass)(?= is))"
_KEY = rf"(?i:{'|'.join(_KEYS)})(?:ential)?s?(?![A-Za-z_-])"
_OF = (
    r"(?: \([\w -]{1,40}\)"
    r"| (?:for|of|to|on|in|at|für|de|del|do|da|du|pour|para|для|от|I|we|you)(?: [^\s,;]{1,60}){1,6}?)?"
)
_IS = (
    r"(?:(?:(?:'s)?(?: (?:has|was|is|got|been|be|should|will|just|now)){0,3}"
    r" (?:changed|(?:re)?set|updated|rotated) to|'s"
    r"| (?:is|was|are|be|to|as|should be|will be|ist|lautet|es|est|é|это))"
    r"(?: now| still| just| set to)?:?\s{1,3}"
    r"| ?(?:[:：=](?!-)|[–—-] |->|→)\s{0,3}| ?[はが是为為는은] ?[:：]? ?)"
)
# What a password can be said to be. Any other word that ends the sentence is taken for the password itself.
_STATE = re.compile(
    r"(?i).*(?:ed|ing|ly|[ai]ble|al|ive|ent|ant|less|ous|ful|ory|ary|tion|ic)|(?:in|un)?(?:correct|valid|secure|safe|set"
    r"|known|necessary)|wrong|right|empty|blank|weak|strong|short|long|fine|okay|good|same|there|here|gone|lost|stale"
    r"|chosen|what|that|this|them|both|below|above|hidden|shown|given|taken|stolen|broken|written|forgotten|reset|kept|read"
    r"|secret|private|plain(?:text)?|text|random|unique|simple|null|mine|yours|ready|done|clear|new|old|[a-z]*where"
    r"|log-?in|sign-?in|use|work|continue|proceed|match|change|test|verify|connect|access|unlock|disk|logs?|database"
)
_ENDS = re.compile(r"[.,]?(?:\n|$)|[.,] ")
_USER = r"""[`"']?[\w.+@-]{2,80}[`"']?"""
_NAMED_USER = re.compile(
    r"(?i)\b(?:user(?:name)?|login|e?-?mail)(?: is|:)? (?!(?:can|could|may|might|must|should|will|would|to) )"
    rf"{_USER}(?:[,;]| and| with| /)? $"
)
_OTHER_KEYS = ("cache ", "public ", "primary ", "foreign ", "sort ", "host ", "gpg ", "idempotency ", "-")
_NAMING = re.compile(r"(?i) (?:(?<!typed )(?<!type )(?<!put )in|on|at|for|from|by|since|under|ssh|scp|sftp) $")
_EXCLAMATION = re.compile(r"!(?<=\d\d!)")
_EXCLAIMED = Rule((), r"(?<![\w.$/-])(?P<secret>[A-Z][a-z]{3}[A-Za-z]{0,20}+\d{2,6}!{1,3})(?![\w=(\[!]|\.\w)", reach=30)
_MAIL = r"""(?<=\w)@[\w-]{1,60}\.[\w.-]{1,60}[`"']?"""
_SIGNING_IN = ("log in", "login", "log on", "logged in", "logon", "sign in", "signin", "signed in", "cred", "account")
_SIGN_IN = r"(?i:\b(?:(?:log(?:ged)?|sign(?:ed)?) ?[io]n|cred(?:ential)?s|account)\b)"
# Up to eight plain words or mail addresses of one sentence, in any language.
_WORDS_BETWEEN = (
    r"""(?:[,:;]? [(`"']?(?:[^\W\d]|['/=>→–—-]|[.@](?=\w)){1,40}+[)`"']?(?=[,:;]?\s)){0,8}+(?:[,;]? |:\s{1,3})"""
)


def _is_told_password(match: Match) -> bool:
    value, link = match["secret"], match["link"]
    if is_password(value) or (bare(value).isdigit() and len(bare(value)) > 3):
        return True
    if not is_literal(value) or is_place(value) or not re.search(r"\bis\b|'s|[はが是为為:：]", link):
        return False
    if is_quoted(value):
        return value[0] != "`" or value[1:-1].isalpha()
    is_word = is_phrase(value) or (value.isalpha() and len(value) > 3 and not _STATE.fullmatch(value))
    return is_word and " is" in link and bool(_ENDS.match(match.string, match.end()))


def _is_other_key(match: Match) -> bool:
    return text_before(match, 12).lower().replace("_", " ").endswith(_OTHER_KEYS)


def _is_told_key(match: Match) -> bool:
    value = match["secret"]
    if not is_password(value) or _is_other_key(match):
        return False
    before = text_before(match, 16).lower().replace("_", " ")
    certain = before.endswith(("api ", "access ", "secret ")) or match[0].lower().startswith(("token", "secret"))
    handed_over = " is" in match["link"] or re.search(r"\b(?:my|our) (?:\w+ )?$", before)
    return is_key(value, 16) or (certain and (is_key(value) or bool(handed_over)))


def _is_near_hint(match: Match) -> bool:
    return is_unmistakable(match["secret"]) and not _is_other_key(match) and not _is_a_name(match)


def _is_a_name(match: Match) -> bool:
    """`Postgres16` and `deploy@web01` look like passwords, but nobody hands one over after "in" or "ssh"."""
    value = bare(match["secret"])
    is_plain = value.replace("@", "", 1).isalnum() and not is_key(value, 16)
    return is_plain and bool(_NAMING.search(match.string, match.start(), match.start("secret")))


def _is_told_pass(match: Match) -> bool:
    """`user admin pass x`. Without the user, "pass" is mostly a verb."""
    value = match["secret"]
    return is_password(value) and (is_unmistakable(value) or bool(_NAMED_USER.search(text_before(match, 100))))


def _is_second_half(value: str) -> bool:
    """Of `name / password`, and not the rest of a path."""
    return is_password(value) and "/" not in value


def _follows_its_address(match: Match) -> bool:
    """After `log in with a@shop.example /`, plain words are the password too."""
    value = match["secret"]
    is_word = value.isalpha() and len(value) > 5 and bool(_ENDS.match(match.string, match.end()))
    is_pair = re.search(rf"{_MAIL} / $", match.string[match.start() : match.start("secret")])
    return _is_second_half(value) or bool(is_pair and (is_word or is_phrase(value)))


def uncued_passwords(text: str) -> Iterator[Span]:
    """`Winter2031!` needs no hint. As cues, the digits would make all redaction a fifth slower."""
    for mark in _EXCLAMATION.finditer(text) if "!" in text else ():
        if span := _EXCLAIMED.span_at(text, mark.start()):
            yield span


RULES = (
    Rule((*_PASSWORDS, "pw", "pass"), rf"{_PASSWORD}(?P<link>{_OF}{_IS}|[ \n]|(?<=[^ -~])){_WORD}", _is_told_password),
    Rule(
        ("as password", *(f"{link} {owner} password" for link in ("as", "is", "for") for owner in ("the", "my"))),
        rf"(?<!\S){_WORD} (?:(?:as|is|for) (?:the|my)|as) password\b",
        where(is_password),
        reach=60,
    ),
    Rule(
        ("is the ", "is my "),
        rf"(?<!\S){_WORD} is (?:the|my)(?: [\w-]{{1,20}}){{1,3}} password\b",
        where(is_password),
        reach=60,
    ),
    Rule(_KEYS, rf"{_KEY}(?P<link>{_OF}{_IS}|[,.]?\s{{1,3}}){_WORD}", _is_told_key),
    Rule(
        tuple(f"{link} {noun}" for link in ("as the", "as my", "is the", "is my") for noun in ("api key", "token")),
        rf"(?<!\S){_WORD} (?:as|is) (?:the|my) (?i:api key|token)\b",
        where(lambda value: is_key(value, 16) and not is_place(value)),
        reach=100,
    ),
    Rule(("@",), rf"{_MAIL}(?: / |/| ?: ?(?=\S*[!#$%])){_WORD}", where(_is_second_half)),
    Rule(
        _SIGNING_IN,
        rf"{_SIGN_IN}(?: [\w.-]{{1,30}}){{0,4}}?"
        rf"(?:(?: (?:with|as|using|is|are):?|:) {_USER}(?: ?/ ?|:| and |, )| as {_USER},? (?:with|using) ){_WORD}",
        _follows_its_address,
    ),
    Rule(("pass ", "pwd "), rf"(?<=[ /])(?i:pass|pwd) {_WORD}", _is_told_pass),
    # Whatever the wording: soon after a telling word, a value that can be little else.
    Rule(
        (*_PASSWORDS, *_KEYS, *_SIGNING_IN, "pw"),
        rf"(?:{_PASSWORD}|(?<![A-Za-z]){_KEY}|{_SIGN_IN}){_WORDS_BETWEEN}{_WORD}",
        _is_near_hint,
    ),
)
