"""The filters of the session list, as they come in a URL.

All must hold. `since` and `until` are local days, both included, and the filters on turns and calls then look only at
those days. `skill=*` means any skill. `failed=1` means that the named `agent` or `step` failed, or else that any call
did. `weekday`, with Monday as 0, and `hour` are local too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet

from ingest import search
from ingest.clients import CLIENTS, client_name
from ingest.models import Activation, AgentRun, Call, Event, Project, Session, Tally, Turn
from ingest.vocabulary import CLAUDE_CODE, EventKind, Intent, MessageKind, Outcome, Result, RunOutcome, Tool, Workflow
from skilldash.charts.geometry import WEEKDAYS
from skilldash.projects import labels
from skilldash.usage.periods import end_of, local_format, start_of

ANY_SKILL = "*"
_YEARS = range(1971, 3000)  # Windows cannot turn others into local times.


def _choice(values: Any) -> forms.ChoiceField:
    return forms.ChoiceField(required=False, choices=[("", "Any"), *((value.value, value.value) for value in values)])


def _check_year(day: date) -> None:
    if day.year not in _YEARS:
        raise forms.ValidationError("Enter a date between 1971 and 2999.")


def _date(label: str) -> forms.DateField:
    widget = forms.DateInput(attrs={"type": "date"})
    return forms.DateField(
        label=label, required=False, input_formats=["%Y-%m-%d"], validators=[_check_year], widget=widget
    )


class Filters(forms.Form):
    """A value that is not valid is reported and left out. The hidden ones come from links on other pages."""

    project = forms.TypedChoiceField(required=False, coerce=int, empty_value=None)
    client = forms.ChoiceField(label="Agent", required=False, choices=[(id, id) for id in CLIENTS])
    model = forms.CharField(required=False, widget=forms.Select)
    since = _date("From")
    until = _date("To")
    intent = _choice(Intent)
    workflow = _choice(Workflow)
    skill = forms.CharField(required=False, widget=forms.Select)
    outcome = _choice(Result)
    kind = _choice(MessageKind)

    command = forms.CharField(required=False, widget=forms.HiddenInput)
    agent = forms.CharField(required=False, widget=forms.HiddenInput)
    step = forms.CharField(required=False, widget=forms.HiddenInput)
    failed = forms.BooleanField(required=False, widget=forms.HiddenInput)
    weekday = forms.IntegerField(required=False, min_value=0, max_value=6, widget=forms.HiddenInput)
    hour = forms.IntegerField(required=False, min_value=0, max_value=23, widget=forms.HiddenInput)

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        projects = Project.objects.filter(Exists(Session.objects.filter(project=OuterRef("pk"))), excluded=False)
        used = Activation.objects.filter(session__project__excluded=False)
        skills = {*used.values_list("skill", flat=True).distinct(), data.get("skill", "")}
        fields: dict[str, Any] = self.fields
        fields["project"].choices = [("", "All"), *sorted(labels(projects).items(), key=lambda each: each[1].lower())]
        named = [(skill, skill) for skill in sorted(skills - {"", ANY_SKILL})]
        fields["skill"].widget.choices = [("", "Any"), (ANY_SKILL, "At least one"), *named]
        fields["kind"].label = "Has a message"
        self.query = data.get("q", "").strip()
        self.terms = search.parse_query(self.query)
        self.is_valid()
        self.chosen = {name: v for name, v in self.cleaned_data.items() if v is not None and v is not False and v != ""}
        self._offer_agents_and_models()

    def _offer_agents_and_models(self) -> None:
        """Someone who uses only Claude Code is not asked which agent."""
        used = set(Session.objects.listed().values_list("client", "model").distinct())
        clients = {client for client, _ in used} | {self.chosen.get("client", "")}
        models = {model for _, model in used} | {self.chosen.get("model", "")}
        self.names_agents = bool(clients - {"", CLAUDE_CODE})
        self.fields["model"].widget.choices = [("", "Any"), *((model, model) for model in sorted(models - {""}))]
        self.fields["client"].widget.choices = [
            ("", "All"),
            *((id, client_name(id)) for id in CLIENTS if id in clients),
        ]
        if not self.names_agents:
            self.fields["client"].widget = forms.HiddenInput()

    def sessions(self) -> QuerySet[Session]:
        sessions = Session.objects.listed()
        if self.query:
            sessions = sessions.filter(search.holding(self.terms)) if self.terms else sessions.none()
        return sessions.filter(*_conditions(self.chosen))

    def session_ids(self) -> list[str]:
        """Newest first, but those that hold the query as it was typed come before those that have only its words."""
        ids = [id for id, _, _ in self._found]
        exact = self._exact_matches() if ids else set()
        return sorted(ids, key=lambda id: id not in exact) if exact else ids

    def by_agent(self) -> list[tuple[str, int, int, int]]:
        """Each one's name, its sessions among those chosen, how many were a success, and how many have no outcome."""
        if not self.names_agents or "client" in self.chosen:
            return []
        outcomes: dict[str, Counter[str]] = defaultdict(Counter)
        for _, client, outcome in self._found:
            outcomes[client][outcome] += 1
        return [
            (client_name(id), each.total(), each[Result.SUCCESS], each[""]) for id, each in sorted(outcomes.items())
        ]

    @cached_property
    def _found(self) -> list[tuple[str, str, str]]:
        return list(self.sessions().order_by("-started_at", "id").values_list("id", "client", "outcome"))

    def _exact_matches(self) -> set[str]:
        if self.query.startswith("/"):
            typed = Event.objects.filter(kind=EventKind.COMMAND, name=self.query.split()[0][1:])
            return set(typed.values_list("session_id", flat=True))
        if len(self.terms) < 2:
            return set()
        return set(Session.objects.filter(search.holding([search.as_phrase(self.terms)])).values_list("id", flat=True))

    def linked(self) -> list[tuple[str, Any, str, str]]:
        """The hidden filters in force: name, value, description, and the query string without it."""
        chosen = self.chosen
        described = {
            "command": f"Typed /{chosen.get('command', '').lstrip('/')}",
            "agent": f"Ran the agent {chosen.get('agent')}",
            "step": f"Ran {chosen.get('step')}",
            "failed": "It failed" if chosen.keys() & {"agent", "step"} else "A call failed",
            "weekday": f"On a {WEEKDAYS[chosen.get('weekday', 0)]}",
            "hour": f"From {chosen.get('hour', 0):02}:00 to {chosen.get('hour', 0):02}:59",
        }
        given = {"q": self.query, **chosen}
        return [
            (name, chosen[name], description, urlencode({key: given[key] for key in given if key != name}))
            for name, description in described.items()
            if name in chosen
        ]


def _conditions(chosen: dict[str, Any]) -> list[Q]:
    """Records count only inside the dates, so that a chart's column leads to exactly the sessions behind it."""

    def having(rows: QuerySet[Any]) -> Q:
        return Q(id__in=rows.filter(**_dates(chosen)).values("session_id"))

    found = [Q(**{name: chosen[name]}) for name in ("project", "client", "model", "outcome") if name in chosen]
    for name in chosen.keys() & {"intent", "workflow"}:
        found.append(Q(**{name: chosen[name]}) | having(Turn.objects.filter(**{name: chosen[name]})))
    return [*found, *map(having, _work(chosen)), *map(having, _activity(chosen))]


def _work(chosen: dict[str, Any]) -> Iterator[QuerySet[Any]]:
    failed = "failed" in chosen
    if kind := chosen.get("kind"):
        yield Turn.objects.filter(kind=kind)
    if skill := chosen.get("skill"):
        yield Activation.objects.filter(Q() if skill == ANY_SKILL else Q(skill=skill) | Q(skill__endswith=f":{skill}"))
    if command := chosen.get("command"):
        yield Event.objects.filter(kind=EventKind.COMMAND, name=command.lstrip("/"))
    if agent := chosen.get("agent"):
        yield AgentRun.objects.filter(Q(outcome=RunOutcome.FAILED) if failed else Q(), agent_type=agent)
    if step := chosen.get("step"):
        outcomes = [Outcome.FAILED] if failed else list(Outcome)  # Naming them lets SQLite use the index of steps.
        yield Call.objects.filter(tool=Tool.SHELL, step=step, outcome__in=outcomes)
    if failed and not (agent or step):
        yield Tally.objects.filter(failed_calls__gt=0)


def _activity(chosen: dict[str, Any]) -> Iterator[QuerySet[Any]]:
    """A session is found on any day on which it was active, not only on its first."""
    if chosen.keys() & {"since", "until", "weekday", "hour"}:
        tallies = Tally.objects.alias(weekday=local_format("%w"), hour=local_format("%H"))
        if "weekday" in chosen:
            tallies = tallies.filter(turns__gt=0, weekday=str((chosen["weekday"] + 1) % 7))
        if "hour" in chosen:
            tallies = tallies.filter(turns__gt=0, hour=f"{chosen['hour']:02}")
        yield tallies


def _dates(chosen: dict[str, Any]) -> dict[str, int]:
    bounds = (("since", "at__gte", start_of), ("until", "at__lte", end_of))
    return {lookup: moment(chosen[name]) for name, lookup, moment in bounds if name in chosen}
