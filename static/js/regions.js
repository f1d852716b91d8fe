// Replacing parts of the page with their fresh copies, without disturbing what the user is doing in them.

const TEXT_FIELD = "textarea, select, input:not([type=checkbox], [type=radio])";
const lastCopy = new WeakMap();

export function isTyping(element) {
  return element.matches(TEXT_FIELD) || element.isContentEditable;
}

function isChanged(field) {
  if (field.name === "diff-layout" || field.type === "hidden") return false;
  if (field.options) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((each) => each.defaultSelected));
  return ["checkbox", "radio"].includes(field.type) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

function holdsCursor(region) {
  return region.contains(document.activeElement) && isTyping(document.activeElement);
}

export function isInUse(region) {
  const selection = getSelection();
  const selected = !selection.isCollapsed && selection.containsNode(region, true);
  return selected || holdsCursor(region) || [...region.querySelectorAll("input, select, textarea")].some(isChanged);
}

function selectorOf(element) {
  if (element.id) return `#${CSS.escape(element.id)}`;
  const known = ["name", "value", "href", "formaction"].filter((name) => element.hasAttribute(name));
  return element.localName + known.map((name) => `[${name}="${CSS.escape(element.getAttribute(name))}"]`).join("");
}

// Django masks the CSRF token afresh for every response, which is no reason to redraw.
function markupOf(region) {
  return region.outerHTML.replaceAll(/name="csrfmiddlewaretoken" value="\w+"/g, "");
}

function replace(region, fresh) {
  const markup = markupOf(fresh);
  if (markup === (lastCopy.get(region) ?? markupOf(region))) return;
  const focused = region.contains(document.activeElement) && selectorOf(document.activeElement);
  const place = focused && [...region.querySelectorAll(focused)].indexOf(document.activeElement); // Among its likes.
  const [folds, freshFolds] = [region, fresh].map((each) => each.querySelectorAll("details"));
  if (folds.length === freshFolds.length) folds.forEach((fold, index) => (freshFolds[index].open = fold.open));
  region.replaceWith(fresh);
  lastCopy.set(fresh, markup);
  htmx.process(fresh);
  htmx.trigger(fresh, "htmx:load");
  if (focused) (fresh.querySelectorAll(focused)[place] ?? fresh.querySelector(focused))?.focus({ preventScroll: true });
}

// Returns whether every region was brought up to date.
export function replaceRegions(html, selector, isBusy) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const regions = [...document.querySelectorAll(selector)];
  const idle = regions.filter((region) => !isBusy(region));
  for (const region of idle) {
    const fresh = page.getElementById(region.id);
    if (fresh && region.isConnected) replace(region, fresh);
  }
  return idle.length === regions.length;
}
