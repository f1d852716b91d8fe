"""One-time tokens, and the lasting cookie that they are exchanged for.

A token is a file in the private data folder, so that a second `serve` can issue one for the running server.
"""

import hashlib
import secrets
import time
from contextlib import suppress
from pathlib import Path

from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac

from ingest.folders import private_folder
from skilldash.web.keys import cookie_name

TOKEN_SECONDS = 24 * 3600
COOKIE_SECONDS = 365 * 24 * 3600


def issue_token() -> str:
    _drop_expired()
    token = secrets.token_urlsafe(24)
    _token_file(token).touch(mode=0o600)
    return token


def redeem(token: str) -> bool:
    """True once for each token: of two requests at the same moment, only one can delete its file."""
    _drop_expired()
    try:
        _token_file(token).unlink()
    except FileNotFoundError:
        return False
    return True


def owner_cookie() -> tuple[str, str]:
    return cookie_name("owner"), salted_hmac("skilldash.owner", "owner", algorithm="sha256").hexdigest()


def is_signed_in(request: HttpRequest) -> bool:
    name, value = owner_cookie()
    return constant_time_compare(request.COOKIES.get(name, ""), value)


def sign_in(response: HttpResponse) -> None:
    response.set_cookie(*owner_cookie(), max_age=COOKIE_SECONDS, httponly=True, samesite="Lax")


def _token_file(token: str) -> Path:
    return private_folder("tokens") / hashlib.sha256(token.encode()).hexdigest()


def _drop_expired() -> None:
    for file in private_folder("tokens").iterdir():
        with suppress(FileNotFoundError):
            if file.stat().st_mtime < time.time() - TOKEN_SECONDS:
                file.unlink()
