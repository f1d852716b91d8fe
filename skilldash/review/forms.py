"""Reading a proposal's page: which version it showed, and what the user has chosen on it."""

from collections.abc import Mapping
from typing import Any

import msgspec
from django import forms
from django.utils.datastructures import MultiValueDict

from detection.models import Proposal
from skilldash.review.choices import Choices, saved_choices


class Text(forms.CharField):
    """Whatever was typed, with plain line endings: a browser sends each as CRLF."""

    def __init__(self, *, strip: bool = False) -> None:
        super().__init__(required=False, strip=strip)

    def to_python(self, value: Any) -> str | None:
        return super().to_python(value and value.replace("\0", "").replace("\r\n", "\n"))


class Several(forms.MultipleChoiceField):
    """Values that are only ever looked up, so an unknown one does no harm."""

    def __init__(self) -> None:
        super().__init__(required=False)

    def valid_value(self, value: str) -> bool:
        return True


class PageForm(forms.Form):
    """What a page says about itself. A form without a version is taken to be up to date."""

    version = forms.IntegerField(required=False)
    tab = forms.SlugField(required=False, max_length=64)
    home = forms.ChoiceField(required=False, choices=Proposal.Home.choices)
    choices_shown = forms.CharField(required=False)
    folder_shown = Text()
    warnings_shown = Several()
    text_hash = Text()
    file_hash = Text()

    def clean_choices_shown(self) -> Choices | None:
        shown = self.cleaned_data["choices_shown"]
        try:
            return msgspec.json.decode(shown, type=Choices) if shown else None
        except msgspec.DecodeError as error:
            raise forms.ValidationError("This is not what the page was given.") from error


class ChoicesForm(forms.Form):
    """Each home adds its own fields. One that is absent or invalid stays as saved, but an absent box is unticked."""

    text = Text()
    folder = Text(strip=True)

    def __init__(self, proposal: Proposal, posted: Mapping[str, list[str]]) -> None:
        super().__init__(MultiValueDict(dict(posted)))
        self.proposal, self.saved = proposal, saved_choices(proposal)

    def choices(self) -> Choices:
        self.is_valid()
        given = {
            name: value
            for name, value in self.cleaned_data.items()
            if not self.fields[name].widget.value_omitted_from_data(self.data, self.files, name)
        }
        typed, folder = given.pop("text", None), given.pop("folder", self.saved.folder)
        fields = {**self.saved.fields, **{name: _as_stored(value) for name, value in given.items()}}
        text = self.saved.text if typed is None else _with_own_endings(typed, self.saved.text)
        return Choices(text, folder, {name: each for name, each in fields.items() if each}, True, typed is not None)


def problems_of(form: forms.Form) -> str:
    return " ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items())


def _as_stored(value: str | bool | list[str]) -> list[str]:
    if isinstance(value, bool):
        return ["on"] * value
    return value if isinstance(value, list) else [value]


def _with_own_endings(text: str, shown: str) -> str:
    if text == shown.replace("\r\n", "\n"):
        return shown
    return text.replace("\n", "\r\n") if shown.count("\r\n") * 2 > shown.count("\n") else text
