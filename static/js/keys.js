// Keyboard review. A key presses the control whose `data-key` it is, for the ticked rows or else the current one.

import { isTyping } from "./regions.js";

const rows = () => [...document.querySelectorAll("[data-row]")];
const currentRow = () => document.activeElement.closest("[data-row]");
let rowToResume = -1;

function focusRow(index) {
  const all = rows();
  const row = all[Math.max(0, Math.min(index, all.length - 1))];
  row?.querySelector("[data-open]").focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

function controlFor(key) {
  const ofToast = [...document.querySelectorAll(`#toasts [data-key="${CSS.escape(key)}"]`)].findLast((each) => each.offsetParent);
  const forTicked = document.querySelector(`[data-bulk-key="${CSS.escape(key)}"]`);
  if (forTicked?.offsetParent && document.querySelector("[data-row] [name=id]:checked")) return forTicked;
  const controls = [...document.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)];
  const ofRow = controls.find((control) => currentRow()?.contains(control));
  return ofToast ?? ofRow ?? controls.findLast((control) => !control.closest("[data-row]"));
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || target.closest("dialog[open]")) return;
  if (isTyping(target)) {
    if (key === "Escape") target.blur();
    if (key !== "Enter" || !target.dataset.enter) return;
    document.getElementById(target.dataset.enter).click();
  } else if (key === "Enter" && target.matches("[data-row] input")) {
    currentRow().querySelector("[data-open]").click();
  } else if (rows().length && (key === "j" || key === "k")) {
    focusRow(rows().indexOf(currentRow()) + (key === "j" ? 1 : -1));
  } else {
    // A key held down must not decide one proposal after another.
    const control = !event.repeat && controlFor(key);
    if (!control) return;
    if (isTyping(control)) control.focus();
    else control.click();
  }
  event.preventDefault();
});

document.addEventListener("htmx:beforeSwap", () => (rowToResume = rows().indexOf(currentRow())));
document.addEventListener("htmx:afterSettle", () => rowToResume >= 0 && focusRow(rowToResume));

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  if (target.matches("[data-select-all]")) {
    for (const box of target.form.querySelectorAll("[name=id]")) box.checked = target.checked;
  }
});
