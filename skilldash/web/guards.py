"""Middleware that keeps others out: other sites, other local servers and other users of the machine."""

from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.encoding import escape_uri_path
from django.utils.http import escape_leading_slashes

from skilldash.web.sign_in import is_signed_in, redeem, sign_in

Handler = Callable[[HttpRequest], HttpResponse]

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",  # Pages quote transcripts, and Back must not show a decision as still open.
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def protective_headers(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        for name, value in HEADERS.items():
            response.setdefault(name, value)
        return response

    return middleware


def own_origin_only(get_response: Handler) -> Handler:
    """A server on another port is the same site to a browser, which sends our cookie along with its requests."""

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            origin = f"http://{request.get_host()}"
        except DisallowedHost:
            return HttpResponse("skilldash answers only to 127.0.0.1 and localhost.", "text/plain", status=400)
        if request.headers.get("Origin", origin) != origin or _is_embedded_elsewhere(request):
            return HttpResponse("skilldash does not answer requests made by other sites.", "text/plain", status=403)
        return get_response(request)

    return middleware


def _is_embedded_elsewhere(request: HttpRequest) -> bool:
    foreign = request.headers.get("Sec-Fetch-Site") in ("same-site", "cross-site")
    return foreign and (request.method != "GET" or request.headers.get("Sec-Fetch-Dest") != "document")


def owner_only(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        token = request.GET.get("token") if request.method == "GET" else None
        if token and (redeem(token) or is_signed_in(request)):
            response = HttpResponseRedirect(_without_token(request))
            sign_in(response)
            return response
        if not is_signed_in(request):
            return render(request, "sign_in.html", {"spent": bool(token)}, status=403)
        return get_response(request)

    return middleware


def _without_token(request: HttpRequest) -> str:
    query = request.GET.copy()
    del query["token"]
    return escape_leading_slashes(escape_uri_path(request.path)) + (f"?{query.urlencode()}" if query else "")
