from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST

from skilldash.demo.launching import fresh_demo
from skilldash.web.requests import Request


@require_POST
def start_demo(request: Request) -> HttpResponse:
    """Not a redirect: our content security policy lets no form lead to another port."""
    demo = fresh_demo()
    response = render(request, "demo/ready.html", {"address": demo.spare_address})
    response["Refresh"] = f"0; url={demo.address}"
    return response


urlpatterns = [path("demo/", start_demo, name="demo")]
