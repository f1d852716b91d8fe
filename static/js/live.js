// Keeping an open page fresh: the stamp every two seconds, and the parts marked `data-live` when the data changes.

import { isInUse, replaceRegions } from "./regions.js";

const stamp = () => document.getElementById("stamp");
let shownVersion = stamp().dataset.version;
let waiting = null; // A fresh copy of the page, for the regions that were in use when it came.
let swaps = 0;
let [reloads, quietPolls, restUntil] = [0, 0, 0];

// A session in progress changes the data every few seconds. Only the pages that show it keep up; others slow down.
function isResting(changed) {
  quietPolls = changed ? 0 : quietPolls + 1;
  if (quietPolls > 2 || stamp().matches(".busy") || location.pathname.startsWith("/sessions/")) reloads = 0;
  if (reloads > 3 && Date.now() < restUntil) return true;
  if (changed) [reloads, restUntil] = [reloads + 1, Date.now() + 15000];
  return false;
}

async function get(url) {
  const response = await fetch(url, { headers: { "X-Live": "true" } });
  return response.ok ? response.text() : Promise.reject(response);
}

async function poll() {
  replaceRegions(await get(stamp().dataset.url), "[data-progress]", () => false);
  const [{ version }, swapsBefore, address] = [stamp().dataset, swaps, location.href];
  if (!isResting(version !== shownVersion) && version !== shownVersion) {
    const html = await get(address).catch(() => null);
    if (swaps !== swapsBefore || address !== location.href) return;
    [waiting, shownVersion] = [html, version];
  }
  const isBusy = (region) => isInUse(region) || region.querySelector(".htmx-request");
  if (waiting && replaceRegions(waiting, "[data-live]", isBusy)) waiting = null;
}

function showLost(failure) {
  const note = document.createElement("p");
  note.textContent = failure.status === 403 ? "Signed out. Reload the page." : "Not connected. Is skilldash serve running?";
  const lost = stamp().cloneNode();
  lost.className = "stamp failed";
  lost.append(note);
  stamp().replaceWith(lost);
}

async function keepPolling() {
  if (!document.hidden) await poll().catch(showLost);
  setTimeout(keepPolling, stamp().matches(".busy") ? 500 : 2000);
}

document.addEventListener("htmx:afterSwap", () => {
  swaps += 1;
  waiting = null;
});

setTimeout(keepPolling, 500);
