"""The Settings page, and its forms for `config.yaml`."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from ingest import clock
from ingest.clients import client_name
from ingest.config import Config, config_path, load_config
from ingest.errors import UserError
from ingest.privacy.trusted_time import trust
from skilldash import histories, preferences
from skilldash.doctor import examine
from skilldash.hooks import hook_state
from skilldash.web.requests import Request, go_back

_LONGEST_TYPED = 1000


@require_safe
def settings_page(request: Request) -> HttpResponse:
    thorough = "thorough" in request.GET
    context: dict[str, Any] = {
        "hooks": hook_state(),
        "findings": examine(clock.now(), thorough=thorough),
        "thorough": thorough,
        "projects": list(preferences.projects_with_sessions()),
        "config_path": config_path(),
    }
    try:
        context["config"] = config = load_config()
    except UserError as error:
        context["config_problem"] = error
    else:
        context["histories"] = histories.histories(config)
        context["retention"] = _numbers(request, config, retention=True)
        numbers = _numbers(request, config, retention=False)
        context["asking"] = [each for each in numbers if each.name.startswith("ask_")]
        context["thresholds"] = [each for each in numbers if each not in context["asking"]]
    return render(request, "settings/settings.html", context)


def _numbers(request: Request, config: Config, *, retention: bool) -> list[preferences.Number]:
    return [preferences.as_typed(each, request.GET) for each in preferences.numbers(config, retention=retention)]


def to_section(section: str) -> HttpResponse:
    return redirect(f"{reverse('settings')}#{section}")


def _refused(request: Request, error: UserError, section: str, typed: dict[str, Any]) -> HttpResponse:
    """What was typed goes back in the address, so that the page shows it again and can be reloaded."""
    messages.error(request, str(error))
    query = {name: (value or "")[:_LONGEST_TYPED] for name, value in typed.items()}
    return redirect(reverse("settings", query=query, fragment=section))


@require_POST
def save_thresholds(request: Request) -> HttpResponse:
    posted = preferences.posted_numbers(request.POST, retention=False)
    try:
        preferences.change_settings(dict.fromkeys(posted) if "reset" in request.POST else posted)
    except UserError as error:
        return _refused(request, error, "thresholds", posted)
    messages.success(request, "Saved the thresholds.")
    return to_section("thresholds")


@require_http_methods(["GET", "HEAD", "POST"])
def retention(request: Request) -> HttpResponse:
    """Limits that would delete sessions are shown first, on a page that can be reloaded."""
    form = request.POST if request.method == "POST" else request.GET
    changes = preferences.posted_numbers(form, retention=True)
    try:
        lost = preferences.sessions_lost(changes, clock.now())
    except UserError as error:
        return _refused(request, error, "retention", changes)
    if request.method != "POST":
        return render(request, "settings/retention.html", {"changes": changes, "lost": lost})
    if lost and "confirmed" not in form:
        return redirect(reverse("settings-retention", query={name: form[name] for name in changes}))
    if "confirmed" in form:
        trust(clock.now())
    preferences.change_settings(changes)
    messages.success(request, "Saved the limits.")
    return to_section("retention")


@require_POST
def switch_observing(request: Request) -> HttpResponse:
    enabled = request.POST.get("enabled") == "true"
    preferences.change_settings({"enabled": enabled})
    messages.success(request, "Sessions are read again." if enabled else "No session is read from now on.")
    return to_section("sources")


@require_POST
def switch_agent(request: Request) -> HttpResponse:
    agent, is_read = request.POST.get("agent", ""), request.POST.get("enabled") == "true"
    histories.switch(agent, is_read=is_read)
    outcome = "is read again" if is_read else "is no longer read, and its sessions are hidden"
    messages.success(request, f"{client_name(agent)}'s history {outcome}.")
    return go_back(request) if "next" in request.POST else to_section("sources")


@require_POST
def acknowledge_agents(request: Request) -> HttpResponse:
    histories.acknowledge()
    return redirect("inbox")


@require_POST
def save_asking(request: Request) -> HttpResponse:
    switched = {"ask_enabled": request.POST["enabled"] == "true"} if "enabled" in request.POST else {}
    posted = preferences.posted_numbers(request.POST, retention=False)
    try:
        preferences.change_settings(switched or posted)
    except UserError as error:
        return _refused(request, error, "asking", posted)
    messages.success(request, "Saved the settings of Ask Claude.")
    return to_section("asking")


@require_POST
def change_folders(request: Request, setting: str, section: str) -> HttpResponse:
    if folder := request.POST.get("remove"):
        preferences.remove_folder(setting, folder)
    else:
        folder = request.POST.get("add", "").strip()
        try:
            if setting == "exclude_projects":
                preferences.check_exclusion(folder)
            preferences.add_folder(setting, folder)
        except UserError as error:
            return _refused(request, error, section, {setting: folder})
    is_read = (setting == "sources") != ("remove" in request.POST)
    messages.success(request, f"Sessions in {folder} are {'read' if is_read else 'no longer read'}.")
    return go_back(request) if "next" in request.POST else to_section(section)


urlpatterns = [
    path("settings/", settings_page, name="settings"),
    path("settings/thresholds/", save_thresholds, name="settings-thresholds"),
    path("settings/retention/", retention, name="settings-retention"),
    path("settings/observing/", switch_observing, name="settings-observing"),
    path("settings/agent/", switch_agent, name="settings-agent"),
    path("settings/agents-seen/", acknowledge_agents, name="settings-agents-seen"),
    path("settings/asking/", save_asking, name="settings-asking"),
    path("settings/sources/", change_folders, {"setting": "sources", "section": "sources"}, name="settings-sources"),
    path(
        "settings/exclusions/",
        change_folders,
        {"setting": "exclude_projects", "section": "projects"},
        name="settings-exclusions",
    ),
]
