// What every page does. Listeners sit on the document, because htmx replaces the body.

import "./keys.js";
import "./live.js";
import "./preview.js";

function showFailure(sentence) {
  const toast = document.getElementById("failure-toast").content.cloneNode(true);
  toast.querySelector("p").textContent = sentence;
  document.getElementById("toasts").replaceChildren(toast);
}

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const plain = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  showFailure(plain ? xhr.responseText : `The request failed (${xhr.status}). Reload the page and try again.`);
});

document.addEventListener("htmx:sendError", () => {
  showFailure("skilldash is not answering. Start it again with “skilldash serve”, then try once more.");
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-autosubmit] :is(select, [type=checkbox], [type=radio])")) target.form.requestSubmit();
});

document.addEventListener("change", ({ target }) => {
  if (target.name === "diff-layout") localStorage.setItem("diff-layout", target.id);
});

function restoreDiffLayout() {
  const chosen = document.getElementById(localStorage.getItem("diff-layout"));
  if (chosen) chosen.checked = true;
}

restoreDiffLayout();
document.addEventListener("htmx:load", restoreDiffLayout);
