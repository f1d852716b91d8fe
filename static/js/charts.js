// A mark's values on hover and focus, and arrow keys inside a chart. Without this, the SVG titles still show.

const MARK = ".chart svg a";
const GAP = 12;
const MOVES = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, Home: -Infinity, End: Infinity };

const element = (tag, ...children) => {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
};

const tip = Object.assign(element("div"), { className: "chart-tip", ariaHidden: "true" });

// A chart is one stop for Tab. Its titles become labels, or the browser would show a second tooltip.
function prepare() {
  for (const plot of document.querySelectorAll(".chart-plot:has(title)")) {
    plot.querySelectorAll("a").forEach((mark, index) => {
      mark.setAttribute("aria-label", mark.querySelector("title").textContent);
      mark.querySelector("title").remove();
      mark.tabIndex = index ? -1 : 0;
    });
  }
}

function show(mark, x, y) {
  const [label, ...lines] = mark.getAttribute("aria-label").split("\n");
  const rows = lines.map((line) => element("p", ...line.split(": ").map((text) => element("span", text))));
  tip.replaceChildren(element("strong", label), ...rows);
  document.body.append(tip);
  const { clientWidth, clientHeight } = document.documentElement;
  const left = x + GAP + tip.offsetWidth < clientWidth ? x + GAP : x - GAP - tip.offsetWidth;
  const top = y + GAP + tip.offsetHeight < clientHeight ? y + GAP : y - GAP - tip.offsetHeight;
  tip.style.left = `${Math.max(4, left)}px`;
  tip.style.top = `${Math.max(4, top)}px`;
}

function showFocused() {
  const mark = document.activeElement;
  if (!mark?.matches(`${MARK}:focus-visible`)) return tip.remove();
  const box = mark.getBoundingClientRect();
  const wide = box.width > 200;
  show(mark, wide ? box.left + box.width / 2 : box.right, wide ? box.bottom - GAP : box.top);
}

document.addEventListener("pointermove", ({ target, clientX, clientY }) => {
  const mark = target.closest?.(MARK);
  if (mark) show(mark, clientX, clientY);
  else showFocused();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") tip.remove();
  if (!(event.key in MOVES) || event.altKey || event.metaKey || !event.target.matches(MARK)) return;
  event.preventDefault();
  const marks = [...event.target.closest(".chart-plot").querySelectorAll("a")];
  const next = marks[Math.min(Math.max(marks.indexOf(event.target) + MOVES[event.key], 0), marks.length - 1)];
  next.focus();
});

document.addEventListener("focusin", ({ target }) => {
  if (!target.matches(MARK)) return;
  for (const mark of target.closest(".chart-plot").querySelectorAll("a")) mark.tabIndex = mark === target ? 0 : -1;
});

for (const type of ["focusin", "focusout"]) document.addEventListener(type, showFocused);
// A scroll is reported late, by when the pointer may have reached a mark.
document.addEventListener("scroll", () => document.querySelector(`${MARK}:hover`) || showFocused());
// This comes before a fresh region is given the focus back, which a MutationObserver would not.
document.addEventListener("htmx:load", prepare);
prepare();
