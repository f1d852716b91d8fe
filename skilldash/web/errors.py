"""What the browser sees when a request fails."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from skilldash.failures import EXPECTED, explain
from skilldash.web.guards import Handler
from skilldash.web.requests import go_back


class ExplainFailures:
    """A failure that is not a bug becomes its one sentence, on the page that the user was on if there is one."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, EXPECTED):
            return None
        if request.method == "POST" and "HX-Request" not in request.headers:
            messages.error(request, explain(error))
            return go_back(request)
        return _failure(request, 409, "That did not work", explain(error))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _failure(request, 400, "That request cannot be read", "It is malformed or too large. Nothing was changed.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _failure(request, 404, "Nothing is here", "The address is mistyped, or what it named has since gone.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _failure(request, 403, "That form has expired", "Nothing was changed. Reload the page and try again.")


def server_error(request: HttpRequest) -> HttpResponse:
    return _failure(request, 500, "Something broke", "skilldash hit a bug. The terminal that runs it has the details.")


def _failure(request: HttpRequest, status: int, title: str, sentence: str) -> HttpResponse:
    """htmx leaves the page as it is, with whatever was typed into it, and shows the sentence in a toast."""
    if "HX-Request" in request.headers:
        return HttpResponse(sentence, "text/plain; charset=utf-8", status=status)
    context = {"title": title, "sentence": sentence, "may_be_unread": status == 404}
    return render(request, "failure.html", context, status=status)
