// Keeps a page up to date without moving what its reader is looking at.
import { drawCharts } from "./charts.js";

const all = (selector) => [...document.querySelectorAll(selector)];
const updater = document.getElementById("updater");
const localTime = new Intl.DateTimeFormat(undefined, {
  month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23", timeZoneName: "short",
});

function dress() {
  for (const time of all("time")) {
    const date = new Date(time.dateTime);
    time.title = date.toString();
    if ("local" in time.dataset) time.textContent = localTime.format(date);
  }
  drawCharts();
}

const focusable = () => all("#live :is(a, button, summary)");
let unfolded = [];
let focused = -1;

updater.addEventListener("htmx:configRequest", (event) => {
  if (document.hidden) event.preventDefault();
  event.detail.parameters.shown = all("[data-row]").map((row) => row.dataset.row).join(",");
});

updater.addEventListener("htmx:afterRequest", (event) => {
  document.getElementById("offline").hidden = event.detail.successful;
});

document.addEventListener("htmx:beforeSwap", (event) => {
  // Replacing the page would undo a selection, a click that has begun, or a form that is being filled in.
  const busy = !getSelection().isCollapsed || document.querySelector("#live :is(a, button):active, :popover-open");
  if (busy) event.detail.swapOverride = "none";
  unfolded = all("details[open]").map((details) => details.id);
  focused = focusable().indexOf(document.activeElement);
});

document.addEventListener("htmx:afterSwap", () => {
  unfolded.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
  focusable()[focused]?.focus({ preventScroll: true });
  dress();
});

// Only while the page is seen: a browser has just six connections to a server.
let alerts;
let pending;
function listen() {
  alerts?.close();
  if (document.hidden) return;
  alerts = new EventSource("api/v1/events?type=alert");
  for (const type of ["io.tidewatch.alert.fired", "io.tidewatch.alert.resolved"]) alerts.addEventListener(type, updateSoon);
}

function updateSoon() {
  pending ??= setTimeout(() => {
    pending = undefined;
    htmx.trigger(updater, "update");
  }, 500);
}

document.addEventListener("visibilitychange", () => {
  listen();
  updateSoon();
});

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const code = target.previousElementSibling;
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(code.textContent);
  } else {
    // Browsers keep the clipboard's own interface from pages without TLS.
    getSelection().selectAllChildren(code);
    document.execCommand("copy");
    getSelection().removeAllRanges();
  }
  target.textContent = "Copied";
});

document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (root.dataset.theme = dark ? "light" : "dark"));
  drawCharts();
});

dress();
listen();
