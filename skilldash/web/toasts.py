"""Confirmations that appear on the next page."""

from django.contrib import messages
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpRequest
from django.urls import reverse

from skilldash.web.keys import cookie_name


class Storage(CookieStorage):
    cookie_name = cookie_name("toasts")


def offer_undo(request: HttpRequest, text: str, url: str) -> None:
    """Confirm an action, with an Undo button that posts to `url`."""
    messages.success(request, text, extra_tags=url)


def confirm_change(request: HttpRequest, text: str, change_id: int) -> None:
    offer_undo(request, text, reverse("undo", args=[change_id]))
