// A proposal's form saves itself as it is edited, and the parts marked `data-preview` show the outcome.
//
// Each edit goes into the tab's session storage first, and stays there until the server has it. So it outlasts a link,
// a reload and a server that is away, and whichever page is open by then sends it.

import { isTyping, replaceRegions } from "./regions.js";

const PREFIX = "unsaved ";
const TYPING_PAUSE = 400;
const RETRY = 2000;

const review = () => document.getElementById("review");
const keyOf = (form) => PREFIX + form.getAttribute("action");
const unsaved = () => Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX));
let timer = null;
let sending = null;
let failing = false;
let buttonWaits = false;

function saveIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    if (sending || review()?.matches(".htmx-request")) saveIn(TYPING_PAUSE);
    else sending = Promise.all(unsaved().map(send)).finally(() => (sending = null));
  }, delay);
}

async function send(key) {
  const body = sessionStorage.getItem(key);
  const fields = new URLSearchParams(body);
  const headers = { "HX-Request": "true", "X-Live": "true" };
  const response = await fetch(key.slice(PREFIX.length), { method: "POST", headers, body: fields }).catch(() => null);
  const answer = await response?.text().catch(() => null);
  const form = review() && keyOf(review()) === key ? review() : null;
  failing = !answer || response.status === 403 || response.status >= 500;
  if (failing) {
    tell(form, "skilldash is not taking your changes yet. This tab keeps them, and goes on trying.");
    saveIn(RETRY);
  } else if (buttonWaits) {
    saveIn(TYPING_PAUSE); // In case the button leaves the page as it is.
  } else if (sessionStorage.getItem(key) === body) {
    sessionStorage.removeItem(key);
    tell(form, response.ok ? "" : answer);
    if (form && response.ok) show(form, answer, fields.get("tab"));
  }
}

function tell(form, sentence) {
  const notice = form?.querySelector("#unsaved");
  if (notice) [notice.hidden, notice.firstChild.textContent] = [!sentence, sentence];
}

// The whole answer is shown or none of it, so the editor, the preview and the hashes are always of one version.
function show(form, html, tab) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const fresh = page.getElementById("review");
  if (form.elements.tab.value !== tab) {
    // The edit is from before a reload, so any of the controls may be behind.
    if (fresh?.elements.version.value !== form.elements.version.value) location.reload();
    return;
  }
  document.title = page.title;
  for (const field of form.querySelectorAll("[data-rewritten]")) rewrite(field, fresh?.elements[field.name]?.value);
  replaceRegions(html, "[data-preview]", () => false);
}

// In place, and with the cursor kept by the text that it was in: the user may be about to type there.
function rewrite(field, text) {
  const old = field.value;
  if (text === undefined || old.trim() === text.trim()) return;
  let [start, end] = [0, 0];
  while (start < old.length && old[start] === text[start]) start += 1;
  while (end < Math.min(old.length, text.length) - start && old.at(-1 - end) === text.at(-1 - end)) end += 1;
  field.setRangeText(text.slice(start, text.length - end), start, old.length - end, "preserve");
}

document.addEventListener("input", ({ target }) => {
  if (!target.form?.matches("#review") || target.matches("[data-not-saved], [name=diff-layout]")) return;
  sessionStorage.setItem(keyOf(target.form), new URLSearchParams(new FormData(target.form)));
  saveIn(isTyping(target) && !target.options ? TYPING_PAUSE : 0);
});

document.addEventListener(
  "submit",
  (event) => {
    const { target, submitter } = event;
    if (!target.matches("#review")) return;
    if (sending) {
      // A button waits for a save that is under way, which could otherwise arrive after it. That save's answer is not
      // shown, since the button stands for what the user had seen.
      event.preventDefault();
      event.stopPropagation();
      buttonWaits = true;
      sending.then(() => {
        buttonWaits = false;
        submitter.click();
      });
    } else if (submitter?.matches("[data-download]")) {
      event.stopPropagation(); // htmx would put a download into the page, so the browser sends that one itself.
    }
  },
  true,
);

// Every button sends the whole form.
document.addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
  if (target.matches("#review") && detail.xhr.status < 400) sessionStorage.removeItem(keyOf(target));
});

// The tab may be closing, and its storage with it.
addEventListener("pagehide", () => {
  for (const key of unsaved()) navigator.sendBeacon(key.slice(PREFIX.length), new URLSearchParams(sessionStorage.getItem(key)));
});

addEventListener("beforeunload", (event) => failing && unsaved().length && event.preventDefault());

saveIn(0);
