"""Secrets that a program takes as an argument or on its input, and those typed into a page."""

import re

from ingest.secrets.rule import QUOTED, SAME_COMMAND, VALUE, Match, Rule, text_before, where
from ingest.secrets.values import bare, is_key, is_literal, is_password, is_place, is_unmistakable

_PORTS = re.compile(r"[\d.]*:?\d+:\d+(?:/\w+)?")
# Each program, with the flag that takes its password.
_FLAGS = (
    (("mysql", "mariadb"), r"(?:mysql|mariadb)(?:dump|admin|import|check|sh|-dump)?", "-p"),
    (("mongo",), r"mongo(?:sh|dump|restore|import|export)", "-p "),
    (("sqlcmd", "mosquitto_"), r"(?:sqlcmd|mosquitto_[ps]ub)", "-P "),
    (("sshpass", "login"), r"(?:sshpass|(?<= )login)", "-p ?"),
    (("redis-cli",), "redis-cli", "-a "),
    (("ldap", "add-generic-password"), r"(?:ldap(?:search|add|modify)|add-generic-password)", "-w "),
    (("zip ", "unzip "), r"(?:un)?zip", "-P "),
    (("7z ",), "7z", "-p"),
    (("openssl ",), "openssl", "-k "),
    (("secret set",), "secret set", "(?:--body|-b)[ =]"),
    (("secret",), r"(?:secrets?|secretsmanager)", r"(?:--value[ =]|--secret-string[ =]|--from-literal=[\w.-]+=)"),
)
_READS_SECRET = (
    r"(?:[^\n|;&]{0,200}?(?:--password-stdin|--with-token|--passphrase-fd|--token-stdin|\bsecrets? (?:set|put|create)\b"
    r"|\bsecrets versions add|\benv add\b|\blogin\b(?![./-]))| *(?:sudo +-\w{0,3}S"
    r"|(?:sudo )?(?:chpasswd|passwd|kinit)\b|pass insert))"
)
_ENCODES = r"(?:base64(?! +-(?:d|D|-decode))|openssl (?:base64|passwd)|mkpasswd|htpasswd|argon2)\b"
_PRINTED = rf"""\w+(?: -\w+| ["']?%s(?:\\n)?["']?)? +(?>{VALUE}) *\|"""
_NOT_A_COMMAND = r"(?<!--name )(?<!--name=)(?<![\w.-])"
_FIELD = r"(?i:pass(?:word|wd|phrase|code)|pwd|secret|api[ _-]?key|token|\bpin\b|\botp\b)"
_TYPING = ("fill(", "type(", "keys(", "sequentially(", "setvalue(")
_LOGIN = rf"(?:{SAME_COMMAND}\s(?:-[a-zA-Z]{{0,4}}u ?|--(?:proxy-)?user[ =])|(?<=http) -a )"
_FLAG = re.compile(r"--[a-z-]{0,30}\Z")
_OBJECT = 250  # Characters on either side in which a tool's input says where its text goes.
_TARGET = re.compile(r'"(?:ref|uid|selector|element|locator|index)":|"action": ?"type"')


def _is_argument(match: Match) -> bool:
    value = match["secret"]
    return is_literal(value) and not _PORTS.fullmatch(bare(value))


def _is_after_flag(match: Match) -> bool:
    """Prose names flags too: "pass --token to the script"."""
    value, start = match["secret"], _FLAG.search(text_before(match, 32))
    if not start or is_place(value):
        return False
    flag = start[0] + match[0].partition(" ")[0]
    if re.fullmatch(r"--(?!no-|ask-)(?:\w+-)*(?:pass(?:word|phrase)?|token|secret|api-?key|access-key)", flag):
        return is_literal(value) and value not in ("to", "and", "or", "is", "flag", "option")
    return is_key(value)


def _is_input(value: str, *, reads_secret: object, encodes: object) -> bool:
    """The less the command tells, the more the value must."""
    if reads_secret:
        return is_literal(value)
    return is_password(value) and ":" not in value if encodes else is_unmistakable(value)


def _is_piped(match: Match) -> bool:
    return _is_input(match["secret"], reads_secret=match["reads"], encodes=match["encodes"])


def _is_fed(match: Match) -> bool:
    command = re.split(r"[\n|;&]", text_before(match, 300))[-1]
    reads, encodes = re.match(_READS_SECRET, command), re.search(_ENCODES, command)
    return _is_input(match["secret"], reads_secret=reads, encodes=encodes)


def _is_typed_in_code(match: Match) -> bool:
    """`getByLabel("Password").fill("x")`. The first of two arguments is the field."""
    value, before = match["secret"], text_before(match, 60)
    if match.string[match.end()] == "," and not match.string.startswith(", {", match.end()):
        return False
    named = re.search(rf"{_FIELD}[^\n()]{{0,40}}\)?\.\w*$", before)
    return is_literal(value) and (bool(named) or (match[0].startswith("fill") and is_password(value)))


def _is_typed_secret(match: Match) -> bool:
    """A browser tool may name the field, or only give its number."""
    text, value = match.string, match["secret"]
    before = text_before(match, _OBJECT).rpartition("{")[2]
    around = before + text[match.end() : match.end() + _OBJECT].partition("}")[0]
    if not (is_literal(value) and _TARGET.search(around)):
        return False
    return bool(re.search(_FIELD, around)) or is_password(value)


RULES = (
    *(
        Rule(cues, rf"{_NOT_A_COMMAND}{program}(?= ){SAME_COMMAND} {flag}(?!-){VALUE}", _is_argument)
        for cues, program, flag in _FLAGS
    ),
    Rule(("pass", "token ", "secret ", "key ", "auth "), rf"(?<=[a-z-])[a-z]++ +(?!-){VALUE}", _is_after_flag),
    Rule(("-pass", "-storepass", "-keypass"), rf"(?<= )-(?:pass(?:in|out)? +pass:|(?:store|key)pass +){VALUE}"),
    Rule(("convertto-securestring",), rf"\S+ +(?:-String +)?(?!-){VALUE}"),
    Rule(("htpasswd",), rf"htpasswd +-\w{{0,4}}b\w{{0,4}} +(?:[^\s|;&>]+ +){{1,2}}{VALUE}"),
    Rule(("authtoken ", "vault login "), rf"(?:authtoken|vault login) +{VALUE}", where(is_password)),
    Rule(("curl", "http -a"), rf"""\w+{_LOGIN}["']?[^\s:"']{{0,99}}:(?P<secret>[^\s"']{{1,200}})"""),
    Rule(
        ("password '", "identified "),
        r"(?:(?i:(?:(?<=with )|(?<=encrypted )|(?<=login ))password|identified (?:with \w+ )?by)|PASSWORD)"
        r" (?P<secret>'[^'\n]{1,200}')",
    ),
    Rule(
        ("echo ", "printf "), rf"{_PRINTED}(?!\|)(?:(?P<reads>{_READS_SECRET})| *(?P<encodes>{_ENCODES}))?", _is_piped
    ),
    Rule(("echo ",), r"""echo(?: -n)? +["']?[\w.@-]{1,80}:(?P<secret>[^\s"'|]{1,200})["']? *\| ?base64"""),
    Rule(("<<<",), rf"<<< ?{VALUE}", _is_fed),
    Rule(('"text":', '"value":'), rf'"\w+": ?{QUOTED}', _is_typed_secret),
    Rule(_TYPING, rf"\w+\({QUOTED}(?=[),])", _is_typed_in_code),
    Rule(_TYPING, rf"""\w+\(\\?["'][^\n,()]{{0,40}}?{_FIELD}[^\s,()]{{0,40}}, ?{QUOTED}"""),
    Rule(("fill @", "type @", "fill e"), rf"\w+ @?e\d+ +{VALUE}", where(is_password)),
    Rule(("auth=(", "basicauth(", "login(", "signin("), rf"""\w+=?\(["'][^"'\n]{{1,80}}["'], ?{QUOTED}"""),
    Rule(("bcrypt.",), rf"bcrypt\.\w+\(b?{QUOTED}"),
    Rule(("net user ", "add_user ", "change_password "), rf"(?:net user|\w+) \S+ {VALUE}", where(is_password)),
    Rule(("sqlplus ", "smbclient "), rf"\w+{SAME_COMMAND} \w+[/%](?P<secret>[^\s@]{{1,200}})", where(is_password)),
    Rule(("echo ",), rf"echo(?: -n)? +(?>{VALUE}) *> ?\S{{0,100}}?{_FIELD}", where(is_password)),
)
