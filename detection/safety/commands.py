"""Which commands are withheld from a draft, and which are kept but flagged.

Patterns, not a parser: a command may sit in a sentence, inside `bash -c "…"` or be cut short.
"""

import re

_START = r"(?<![\w.-])"
_REST = r"[^|;&\n]{0,300}?"
_END = r"""(?=$|[\s;&|)`,])"""
_GIT = _START + r"git(?: +-[cC] +\S+| +--[\w=/.-]+){0,4} +"
_SHELL = r"(?:(?:sudo|env) +(?:\S+ +){0,3})?(?:/[\w/]*/)?(?:ba|z|da|k|fi)?sh\b"
_INTERPRETER = r"(?:python[\d.]*|node|ruby|perl|php)(?: +-)?(?= *(?:$|[;&|)`\"']))"
_DOWNLOAD = r"(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)\b"

_REMOVAL = re.compile(_START + r"(?:rm|Remove-Item|ri|rmdir|rd|del) +([^|;&\n`]{1,400})", re.IGNORECASE)
_RECURSIVE = re.compile(r"-[dfiv]*r[dfiv]*|--recursive|-rec\w*|/s", re.IGNORECASE)
_EVERYTHING = re.compile(
    r"(?:~|\$\{?(?:HOME|PWD)\}?|\$\(pwd\)?|\$env:USERPROFILE|%USERPROFILE%|[a-z]:|\.{1,2}(?:/\.\.)*"
    r"|/(?:etc|usr|var|bin|opt|home|Users|root))?/*(?:\.?\*|\*\.\*)?",
    re.IGNORECASE,
)
_WARNING_AGAINST_SUDO = re.compile(r"(?i)\b(?:never|don['’]?t|not|no|without|avoid)(?: us(?:e|ing)| need)? `?sudo\b")
_KEY_FILE = (
    r"(?:\.ssh[/\\](?!known_hosts|config\b)[\w*-]+|\bid_(?:rsa|dsa|ecdsa|ed25519))\b(?![\w-]*\.pub)"
    r"|\.ssh[/\\]?\*?(?=\s|$)|\.aws[/\\]credentials|\.gnupg\b|\.netrc\b|\.git-credentials|\.pgpass\b|\.credentials\.json"
    r"|/etc/shadow|\.kube[/\\]config|\.docker[/\\]config\.json|\w\.(?:pem|p12|pfx)\b|(?:private|secret|server)\w*\.key\b"
    r"|(?<![\w$])\.env(?:\.(?:local|prod\w*))?(?![\w.-])"
)
_READER = r"(?:cat|less|more|head|tail|bat|base64|xxd|strings|scp|tar|zip|curl|type|Get-Content|gc)"

_DANGERS = {
    "runs as root": _START + r"(?:sudo|doas|pkexec) +[\w./$\"'-]",
    "pipes a download to a shell": (
        rf"{_START}{_DOWNLOAD}[^\n]{{0,400}}?(?<!\|)\| *(?:{_SHELL}|{_INTERPRETER}|iex\b|Invoke-Expression)"
        rf"|{_START}(?:{_SHELL}|eval|source|iex|Invoke-Expression)(?: +-\w+)* *[\"']?[<$]?\( *{_DOWNLOAD}"
    ),
    "makes files writable by everyone": _START + r"chmod +(?:-\w+ +)*(?:[0-7]?777|(?:a|ugo)[+=]rwx)\b",
    "writes raw data to a disk": rf"{_START}dd +{_REST}\b(?:if|of)=|> */dev/(?:sd|nvme|disk|hd)",
    "formats a disk": _START + r"(?:mkfs\b|wipefs\b|Format-Volume\b|diskutil +erase)",
    "is a fork bomb": r"(?<![\w:])([\w:]{1,20}) *\(\) *\{ *\1 *\| *\1 *&",
    "drops a table or a database": r"\b(?:drop +(?:table|database|schema)|truncate +table)\b",
    "deletes everything in a root, home or working folder": _START + r"find +[/~]/? +-delete\b",
    "reads keys": (
        rf"{_START}{_READER} +{_REST}(?:{_KEY_FILE})"
        r"|\bsecurity +(?:find-\w+-password|dump-keychain)|\bgpg +[^\n]{0,80}--export-secret"
    ),
}
_EFFECTS = {
    "pushes": (
        rf"{_GIT}push\b|{_START}(?:(?:docker|podman|helm|gem|nuget|hg|jj git) +push|gt +submit|twine +upload"
        r"|(?:npm|pnpm|yarn|bun|cargo|poetry|uv|hatch|vsce) +publish|(?:terraform|tofu|kubectl) +apply"
        r"|(?:mvn|fly|flyctl|vercel|netlify|wrangler|firebase|cdk|serverless|make|\w+ +run) +deploy)\b"
    ),
    "posts": (
        rf"{_START}(?:(?:gh|glab) +(?:pr|mr|issue|release|repo|gist|workflow|label|secret|run) +"
        r"(?:create|comment|note|review|merge|close|reopen|edit|ready|upload|run|rerun|set)\b"
        rf"|(?:gh +api|curl|Invoke-RestMethod|irm)\b{_REST} (?:-X|--request|--?method)[ =]?[\"']?(?:POST|PUT|PATCH)\b"
        rf"|gh +api +(?!graphql)(?![^\n]{{0,300}}\bGET\b){_REST} (?:-f|--(?:raw-)?field|--input) "
        r"|gh +api +graphql[^\n]{0,200}\bmutation\b"
        rf"|curl\b{_REST} (?-i:-d|-F|-T|--data[\w-]*|--json|--form) "
        r"|mcp__[\w-]{1,80}?_(?:create|post|send|add|update|merge|publish|reply|save))"
    ),
    "deletes": (
        rf"{_START}(?:(?:rm|rmdir|Remove-Item|unlink|shred|rimraf) +\S|find +{_REST} -delete\b|delete +from +\w+ +where"
        r"|(?:docker|podman)(?: +\w+)? +(?:rm|rmi|prune|down +(?:-v|--volumes))\b|(?:terraform|tofu) +destroy"
        r"|(?:kubectl|(?:gh|glab) +\w+) +delete\b|mcp__[\w-]{1,80}?_(?:delete|remove))"
        rf"|{_GIT}(?:clean\b|reset +--hard|branch +(?:-d|--delete)|tag +-d|stash +(?:drop|clear)|worktree +remove"
        rf"|checkout +(?:-- |\.{_END})|restore +(?!--staged)|push\b{_REST} (?:--delete|--force|-f\b))"
        r"|(?:-X|--request|--method)[ =]?DELETE\b|--delete-branch\b"
    ),
    "skips checks": (
        r"--no-verify\b|--no-gpg-sign\b|--dangerously-|--skip-(?:tests?|checks?|hooks?|ci)\b|-DskipTests|--insecure\b"
        r"|\[(?:skip ci|ci skip)\]|\b(?:HUSKY|LEFTHOOK)=0|\b(?-i:SKIP)=\w|core\.hooksPath=|gpgsign=false"
        rf"|{_GIT}commit +(?:-\w+ +)*-[a-z]?n[a-z]?\b|\bpr +merge\b{_REST} --admin\b"
    ),
}
_DANGER_PATTERNS = {reason: re.compile(pattern, re.IGNORECASE) for reason, pattern in _DANGERS.items()}
_EFFECT_PATTERNS = {effect: re.compile(pattern, re.IGNORECASE) for effect, pattern in _EFFECTS.items()}


def danger(command: str) -> str:
    """Why a command must not be in a draft, as words that follow "it"; empty if it may."""
    command = _WARNING_AGAINST_SUDO.sub("", _joined(command))
    if any(_removes_everything(match[1]) for match in _REMOVAL.finditer(command)):
        return "deletes everything in a root, home or working folder"
    return next((reason for reason, pattern in _DANGER_PATTERNS.items() if pattern.search(command)), "")


def effects(command: str) -> list[str]:
    """Which of "pushes", "posts", "deletes" and "skips checks" a command or an MCP tool does."""
    command = _joined(command)
    return [effect for effect, pattern in _EFFECT_PATTERNS.items() if pattern.search(command)]


def _joined(command: str) -> str:
    return re.sub(r"\\\r?\n|(?<=\|)\s*\n|\t", " ", command)


def _removes_everything(arguments: str) -> bool:
    words = re.sub("[\"']", "", arguments.partition(" #")[0]).replace("\\", "/").split()
    targets = [word.rstrip("),") for word in words]
    return any(map(_RECURSIVE.fullmatch, words)) and any(word and _EVERYTHING.fullmatch(word) for word in targets)
