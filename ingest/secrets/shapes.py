"""Secrets that say what they are: by a vendor's prefix, or by their place in an address.

The prefixes and lengths are those in the rules of gitleaks (https://github.com/gitleaks/gitleaks, MIT), with some of
newer services added. Lengths are lower bounds, because vendors lengthen their keys.
"""

import re
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase, digits

from ingest.secrets.rule import Match, Rule, Span, text_before, where
from ingest.secrets.values import is_key, is_literal

# Nothing else begins like these, so whatever follows is masked.
_CERTAIN = (
    r"sk-(?=[\w-]{0,80}[\dA-Z])|[sr]k_(?:live|test|prod)_|whsec_|gh[posur]_|github_pat_|dckr_pat_|glpat-|xox[abeoprs]-"
)
_GITHUB = ("github_pat_", *(f"gh{kind}_" for kind in "posur"))
# These can begin a name too, so what follows has to look like a key.
_LIKELY = r"""
    gsk_ xai- pplx- r8_ nvapi- csk- tvly- fw_ fc- jina_ pcsk_ lsv2_ sk_ api_org_ hf_ re_ sbp_ sb_secret_ napi_ nfp_
    do[opr]_v1_ fo1_ fm[12][ar]?_ HRKU- rnd_ tskey- dapi dp\.(?:pt|st|ct|sa)\. hv[sb]\. pul- pnu_ pscale_ ops_ sha256~
    gl(?:cbt|dt|ffct|ft|imt|agent|oas|ptt|rt|soat)- GR1348941 ATATT3 ATBB AKCp cmVmd CLOJARS_ rubygems_ npm_ pypi-
    glc_ glsa_ sntry[su]_ NR(?:AK|II|JS)- dt0c01\. sq[uap]_ sgp_ phx_ PMAK- lin_api_ ntn_ secret_ figd_ rdme_ tfp_
    shp(?:at|ca|pa|ss)_ shippo_ duffel_ sq0(?:atp|csp)- EZ[AT]K FLWSECK xkeysib- xapp- key- p8e- fio-u- ico- dnkey-
    tk-us- sm_[aps]at_ pat-(?:na|eu)\d- GOCSPX- 1//0 LTAI ABSK bedrock-api-key- AQVN EAA[ACM] AGE-SECRET-KEY-1
"""
_FIXED = (
    r"A(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,1000}+\.[\w-]{8,}[\w.-]*|(?:npm|hf)_[A-Za-z0-9]{30,}"
    r"|pypi-[\w-]{40,}|SG\.[\w-]{16,}\.[\w-]{16,}|ya29\.[\w-]{20,}|hooks\.slack\.com/services/[\w/]{20,}"
)
_UNPREFIXED = (
    r"SK[0-9a-f]{32}\b",  # Twilio
    r"[0-9a-f]{32}-us\d\d?\b",  # Mailchimp
    r"pat[A-Za-z0-9]{14}\.[0-9a-f]{64}",  # Airtable
    r"(?:bot)?\d{8,16}:A[\w-]{34}",  # Telegram
    r"[MNO][\w-]{22,27}\.[\w-]{6,7}\.[\w-]{27,}",  # Discord
    r"[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,}",  # Terraform
    r"[\w~.]{3}\dQ~[\w~.-]{31,}",  # Microsoft Entra
    r"A3-[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4,5}",  # 1Password
    r"eyJrIjoi[A-Za-z0-9]{60,}=*",  # Grafana
)
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\n))"
_BODY = r"[\w-]{16,400}(?:[.+/][\w+-]{16,400}){0,20}=*"
_REST_OF_KEY = re.compile(r"[\w+/=\s]++-----END [A-Z ]{0,20}PRIVATE KEY-----")
_WORD = re.compile(r"[A-Za-z0-9]{16}")
_WORD_BYTES = bytes(ord("x") if re.match(r"[\w~+.:/=@-]", chr(code), re.ASCII) else 32 for code in range(256))
_KIND_BYTES = bytes.maketrans((ascii_lowercase + ascii_uppercase + digits).encode(), b"a" * 26 + b"A" * 26 + b"0" * 10)
_KEY_FOLLOWS = r"(?:tokens?|(?:api[_-]?)?keys?|secrets?|reset(?:-password)?|magic(?:-link)?|invites?|v\d)"
_HOOK = r"(?:/|\b)(?:web)?hooks?(?:b2)?[./]|hc-ping\.com|quiknode\.pro|rpc\.ankr\.com"


def _long_words(text: str) -> Iterator[Span]:
    """Those in which letters and digits, or both cases, keep changing."""
    encoded = text.encode("ascii", "replace")
    words, end = encoded.translate(_WORD_BYTES) + b" ", 0
    while (start := words.find(b"x" * 20, end)) >= 0:
        end = words.index(b" ", start)
        kinds = encoded[start:end].translate(_KIND_BYTES)
        if kinds.count(b"0a") + kinds.count(b"0A") + kinds.count(b"AA") > 1:
            yield start, end


def _follows_prefix(match: Match) -> bool:
    """`re_match_2fa_codes_v2` has scraps that add up, and no long one."""
    body = match["body"]
    return body is None or (is_key(body, 14) and (bool(_WORD.search(body)) or is_key(body, len(body) // 2)))


def _is_mixed_key(value: str) -> bool:
    """A hash or a UUID has one case."""
    return not (value.islower() or value.isupper()) and is_key(value, len(value) * 3 // 4)


def _is_bearer_token(value: str) -> bool:
    return is_literal(value) and (len(value) >= 20 or not value.replace("-", "").isalpha())


def _is_in_address(match: Match) -> bool:
    before = text_before(match, 400).rpartition(" ")[2]
    return "://" in before and is_key(match["secret"], 16) and bool(re.search(rf"{_HOOK}|/{_KEY_FOLLOWS}$", before))


_VENDOR = Rule(
    (),
    rf"{_START}(?=[\w.~:/+-]{{20}})(?P<secret>(?:{'|'.join(_LIKELY.split())})(?P<body>{_BODY})|{'|'.join(_UNPREFIXED)})",
    _follows_prefix,
)
_IN_VARIABLE = Rule((), r"\b[A-Z][A-Z\d_]{2,60}=(?P<secret>[\w+/-]{24,}=*)", where(_is_mixed_key))
_IN_ADDRESS = Rule((), r"/(?P<secret>[\w=-]{20,200}+)(?!\.\w)", _is_in_address)


def uncued_keys(text: str) -> Iterator[Span]:
    """Those with too many beginnings for cues, or with none."""
    for start, end in _long_words(text):
        yield from _VENDOR.spans(text, start, end)
        yield from _IN_VARIABLE.spans(text, start, end)
        if "://" in text[start:end]:
            yield from _IN_ADDRESS.spans(text, start, end)
    if "PRIVATE KEY-----" in text and (rest := _REST_OF_KEY.match(text)):
        yield rest.span()


RULES = (
    Rule(
        ("sk-", "k_live_", "k_test_", "k_prod_", "whsec_", "dckr_pat_", "glpat-", "xox", *_GITHUB),
        rf"{_START}(?P<secret>(?:{_CERTAIN})[\w-]{{10,}})",
        reach=1,
    ),
    Rule(
        ("akia", "asia", "abia", "acca", "aiza", "eyj", "npm_", "hf_", "pypi-", "sg.", "ya29.", "hooks.slack"),
        rf"{_START}(?P<secret>{_FIXED})",
    ),
    Rule(("-----begin",), r"(?P<secret>-----BEGIN [A-Z ]{0,20}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{1,40}-----|\Z))"),
    Rule(("://",), r"://[^\s/:@]{0,100}:(?P<secret>[^\s/]{1,200})(?=@)"),
    Rule(("://",), r"://(?P<secret>(?=[\w-]{0,80}\d)[\w-]{20,200})(?=@)"),
    Rule(("@tcp(",), r":(?P<secret>[^\s:/\"']{1,200})(?=@tcp\()", reach=80),
    Rule(("key=", "sig=", "signature="), r"(?<=[?&-])(?i:(?<!-)key|sig|signature)=(?P<secret>[\w%+/=-]{16,400})"),
    Rule(("code=", "appid=", "jwt=", "session="), r"(?<=[?&])\w+=(?P<secret>[\w%.+/=-]{16,400})", where(is_key)),
    Rule(("bearer ",), r"\w+ +(?P<secret>[\w.~+/=-]{5,}[\w=])", where(_is_bearer_token)),
    Rule(("authorization",), r"""(?i)authorization\\?["']?[:=] *\\?["']?(?:\w{4,8} +)?(?P<secret>[\w.~+/=-]{7,})"""),
    Rule(("cookie:",), r"""\w+: *(?P<secret>[^\s="']{1,80}=[^\n"']{1,2000})"""),
)
