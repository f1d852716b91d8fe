// A proposal's form saves itself as it is edited, and the parts marked `data-preview` show the outcome.

import { holdsCursor, replaceRegions } from "./regions.js";

let editedSinceRequest = false;

document.addEventListener("input", ({ target }) => {
  const saver = target.closest("[data-autosave]");
  if (!saver || !target.form || target.name === "reason") return;
  editedSinceRequest = true;
  htmx.trigger(saver, "edited");
});

// A decision replaces a save that is under way, but neither a late save nor a second click replaces a decision.
document.addEventListener("htmx:confirm", (event) => {
  if (event.target.closest("#review.htmx-request")) event.preventDefault();
});

document.addEventListener("htmx:beforeRequest", ({ target }) => {
  if (target.matches("[data-autosave]")) editedSinceRequest = false;
});

document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target.matches("[data-autosave]") && detail.successful && !editedSinceRequest) {
    replaceRegions(detail.xhr.responseText, "[data-preview]", holdsCursor);
  }
});

// Leaving within the delay would lose the last keystrokes.
addEventListener("pagehide", () => {
  const form = document.getElementById("review");
  if (form && editedSinceRequest) navigator.sendBeacon(form.getAttribute("action"), new URLSearchParams(new FormData(form)));
});

document.addEventListener("submit", () => (editedSinceRequest = false), true);

// htmx would put a download into the page, so the browser sends that one itself.
document.addEventListener(
  "submit",
  (event) => event.submitter?.matches("[data-download]") && event.stopPropagation(),
  true,
);
