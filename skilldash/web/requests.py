"""What views share about a request."""

from django.http import HttpRequest, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.middleware import HtmxDetails


class Request(HttpRequest):
    htmx: HtmxDetails


def go_back(request: HttpRequest) -> HttpResponseRedirect:
    """To the page that a form names in `next`, or else the one that it was on."""
    for url in (request.POST.get("next", ""), request.headers.get("Referer", "")):
        if url_has_allowed_host_and_scheme(url, {request.get_host()}):
            return HttpResponseRedirect(url)
    return HttpResponseRedirect("/")
