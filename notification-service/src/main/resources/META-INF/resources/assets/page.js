// Keeps a page up to date without disturbing its reader. Of Turbo, only the morphing is used.
import { morphElements, session } from "../webjars/hotwired__turbo/8.0.21/dist/turbo.es2017-esm.js";
import { drawCharts } from "./charts.js";
import { showTimes } from "./times.js";

session.stop();

// A page that is costly to make says how seldom it is refreshed.
const slow = document.querySelector("[data-refresh-seconds]")?.dataset.refreshSeconds;
const INTERVAL = (slow ?? 5) * 1000;
const TIMEOUT = 10_000;
const { self, loaded } = document.body.dataset;
const all = (selector) => [...document.querySelectorAll(selector)];
let receivedAt = Date.now();
let timer;
let refreshing = false;

const isEdited = (field) => field.type === "checkbox" ? field.checked !== field.defaultChecked
  : field.options ? field.selectedIndex !== Math.max(0, [...field.options].findIndex((option) => option.defaultSelected))
  : field.matches("input") && field.value !== field.defaultValue;

const isInUse = (form) => form.matches(":focus-within, :popover-open, [data-wrong]") || [...form.elements].some(isEdited);

// While someone is reading or using a list, its rows keep their order.
const isBeingRead = () => scrollY > 0 || !getSelection().isCollapsed || document.querySelector("#list:hover, #live :focus");

// A job that fails below the screen must come to the top, where it is seen.
const keepsItsPlace = (row) => "alerting" in row.dataset || row.getBoundingClientRect().top < innerHeight;

function showPage(html) {
  const next = new DOMParser().parseFromString(html, "text/html");
  if (!next.body.dataset.now) throw new Error("This is not our page.");
  showTimes(next, Date.parse(next.body.dataset.now));
  morphElements(document.body, next.body, {
    callbacks: { beforeNodeMorphed: (element) => !element.matches(".plot") && !(element.matches("form") && isInUse(element)) },
  });
  document.title = next.title;
  receivedAt = Date.now();
  drawCharts();
}

function showOutOfDate() {
  document.getElementById("offline").hidden = false;
  document.getElementById("live").classList.add("stale");
}

async function refresh() {
  if (refreshing || document.hidden) return;
  refreshing = true;
  const url = new URL(self, document.baseURI);
  url.searchParams.set("loaded", loaded);
  if (isBeingRead()) url.searchParams.set("shown", all("[data-row]").filter(keepsItsPlace).map((row) => row.dataset.row).join(","));
  try {
    const response = await fetch(url, { cache: "no-store", redirect: "error", signal: AbortSignal.timeout(TIMEOUT) });
    showPage(await response.text());
    // A browser gives a stream up for good after an answer such as 503, which a service gives while it starts.
    if (alerts?.readyState === EventSource.CLOSED) listen();
  } catch {
    showOutOfDate();
  } finally {
    refreshing = false;
    refreshIn(document.querySelector("[data-checking]") ? 1000 : INTERVAL);
  }
}

function refreshIn(millis) {
  clearTimeout(timer);
  timer = setTimeout(refresh, millis);
}

// Ages keep growing when no refresh comes.
function tick() {
  showTimes(document, Date.parse(document.body.dataset.now) + Date.now() - receivedAt);
}

// Only while the page is seen: a browser has just six connections to a server.
let alerts;
function listen() {
  alerts?.close();
  if (document.hidden || slow) return;
  alerts = new EventSource("api/v1/events?type=alert");
  for (const type of ["io.tidewatch.alert.fired", "io.tidewatch.alert.resolved"]) {
    // In a storm, at most one refresh a second.
    alerts.addEventListener(type, () => refreshIn(Math.max(0, receivedAt + 1000 - Date.now())));
  }
}

document.addEventListener("visibilitychange", () => {
  listen();
  tick();
  refreshIn(0);
});

// After Back, the filters must be those of the address, and not those that led away from it.
addEventListener("pageshow", (event) => event.persisted && document.getElementById("search")?.reset());

document.addEventListener("turbo:before-morph-attribute", (event) => {
  if (event.detail.attributeName === "open") event.preventDefault();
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
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawCharts);

tick();
drawCharts();
listen();
setInterval(tick, 1000);
refreshIn(slow ? INTERVAL : 1000);
