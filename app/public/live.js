// Keeps an open page true: on news it fetches the page again, and swaps in each `data-live` part whose value has changed.
// When it cannot, the page says that it may be out of date.

/** The hidden fields by which an order form says which day and draft it was made for. */
export const STAMP = ["day", "revision", "base", "saved_by"];

const TICK_MS = 3000;
/** A stream sends its mark as it opens. */
const FIRST_MARK_MS = 4000;
/** A connection can die unnoticed, as in sleep, so a quiet one is opened afresh. */
const LONGEST_QUIET_MS = 45000;
const LONGEST_REQUEST_MS = 15000;
/** After this a form's answer is taken not to be coming. */
const LONGEST_LEAVING_MS = 15000;

const main = document.querySelector("main");
const alerts = document.getElementById("alerts");
const title = document.title;
const tray = element("div", { id: "tray" });
const notes = new Map();
let mark = alerts.dataset.mark;
let day = dayOf(document);
let follower = null;
let queue = Promise.resolve();
let nextRefresh = null;
let stream = null;
let firstMark;
let heardAt = 0;
let leaving = null;
/** Why the page may be out of date: a key of FAULTS. */
let fault = null;

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const quietButton = (label, onclick) => element("button", { type: "button", className: "quiet", onclick }, label);

/** Tells `site.js` that buttons may have moved under a finger. */
export const settle = () => document.dispatchEvent(new CustomEvent("galaxy:moved"));

/** Runs requests one at a time, so that a fetched page is never older than a save that has been answered. */
export function inTurn(work) {
  const done = queue.then(() => work(AbortSignal.timeout(LONGEST_REQUEST_MS)));
  queue = done.catch(reportError);
  return done;
}

export const isLeaving = () => leaving !== null;

/** Where this page can be fetched as it is now. */
function ownAddress() {
  const address = new URL(location);
  address.hash = "";
  for (const name of ["fresh", "done", "step"]) address.searchParams.delete(name);
  // A refused form is shown at the address that it was posted to.
  address.pathname = address.pathname.replace(/\/(answer|end-day)$/, "").replace(/\/(declare|messages)$/, "/diplomacy");
  return address;
}

// Notes in the tray, which is in view wherever the page is scrolled.

function unsay(topic) {
  if (!notes.has(topic)) return;
  notes.get(topic).remove();
  notes.delete(topic);
  settle();
}

function say(topic, className, ...content) {
  unsay(topic);
  notes.set(topic, tray.appendChild(element("div", { className }, ...content)));
}

export function announce(topic, text) {
  say(topic, "", element("p", {}, text), quietButton("OK", () => unsay(topic)));
}

const FAULTS = {
  unreachable: ["The site cannot be reached, so this page may be out of date."],
  signedOut: ["You are signed out, so this page may be out of date.", "Sign in"],
  unseated: ["You no longer have this seat, so this page is out of date.", "Reload"],
  behind: ["This page is out of date.", "Reload"],
};

function setFault(found) {
  if (found === fault) return;
  fault = found;
  main.dataset.fault = fault ?? "";
  if (!fault) return unsay("fault");
  const [text, label] = FAULTS[fault];
  say("fault", "", element("p", {}, text), label ? element("a", { className: "button quiet", href: ownAddress() }, label) : "");
}

/** Repeats in the tray an alert that arrived out of sight. */
function repeatAlert(link) {
  const copy = link.cloneNode(true);
  copy.addEventListener("click", (event) => {
    const target = link.pathname === ownAddress().pathname && document.getElementById(link.hash.slice(1));
    if (!target) return;
    event.preventDefault();
    unsay(link.href);
    target.scrollIntoView();
    focusOn(target);
  });
  say(link.href, "urgent", element("p", {}, copy), quietButton("Later", () => unsay(link.href)));
}

const alertLinks = () => [...alerts.querySelectorAll("a")];

function repeatNewAlerts(earlier) {
  const links = alertLinks();
  for (const { href } of earlier) if (!links.some((link) => link.href === href)) unsay(href);
  const { top, bottom } = alerts.getBoundingClientRect();
  const isNew = (link) => !earlier.some(({ textContent }) => textContent === link.textContent);
  if (top < 0 || bottom > innerHeight) links.filter(isNew).forEach(repeatAlert);
}

// What the player was in the middle of.

function focusOn(part) {
  if (!part.hasAttribute("tabindex")) part.tabIndex = -1;
  part.focus({ preventScroll: true });
}

const isTick = (control) => control.type === "checkbox" || control.type === "radio";
const valueOf = (control) => (isTick(control) ? control.checked : control.value);

function defaultOf(control) {
  if (!control.options) return isTick(control) ? control.defaultChecked : control.defaultValue;
  return ([...control.options].find((option) => option.defaultSelected) ?? control.options[0])?.value ?? "";
}

function setValue(control, value) {
  if (valueOf(control) !== value) control[isTick(control) ? "checked" : "value"] = value;
}

/** Names each control by what it means, since ids and places shift when a card comes or goes. */
function controlsOf(root) {
  const unmeaning = [...STAMP, "tab", "csrf", "once", "step", "slip", "version"];
  const meaningOf = (form) => [...form.querySelectorAll("[type=hidden]")].filter(({ name }) => !unmeaning.includes(name)).map(({ value }) => value);
  const forms = new Map([...root.querySelectorAll("form")].map((form) => [form, meaningOf(form)]));
  const label = (control) => {
    if (control.matches("div.card")) return "";
    if (control.matches("details, summary")) return control.closest("details").querySelector("summary").textContent.replace(/\d+/g, "");
    if (control.matches("button, a")) return [control.name, control.value || control.ariaLabel || control.textContent];
    return isTick(control) ? control.value : control.name;
  };
  const name = (control) => {
    const card = control.closest(".card")?.querySelector("strong").textContent;
    return JSON.stringify([card, forms.get(control.closest("form")), control.tagName, label(control)]);
  };
  const controls = root.querySelectorAll("input:not([type=hidden]), select, textarea:not(#orders), button, a:not(svg *), details, summary, .card");
  return new Map([...controls].map((control) => [control, name(control)]));
}

/** Notes what is typed, unfolded and focused in `root`. Returns what puts that back once it has been redrawn. */
export function keepPlace(root) {
  const before = controlsOf(root);
  const isField = (control) => control.matches("input, select, textarea");
  const isUnfolded = (control) => !control.closest("details:not([open])");
  const kept = new Map();
  for (const [control, name] of before) {
    // A choice in view is kept even if untouched: another target must not take its place.
    const isChosen = isField(control) && (valueOf(control) !== defaultOf(control) || (control.options && isUnfolded(control)));
    if (isChosen) kept.set(name, valueOf(control));
    if (control.matches("details")) kept.set(name, control.open);
  }
  const focused = document.activeElement;
  const { selectionStart, selectionEnd } = focused;

  return () => {
    const after = controlsOf(root);
    for (const [control, name] of after) {
      if (before.get(control) === name && !control.options) continue;
      // The engine reuses elements, so one may now stand for something else.
      if (control.matches("details")) control.open = kept.get(name) ?? (control.open && !before.has(control));
      if (isField(control)) setValue(control, kept.get(name) ?? defaultOf(control));
      if (before.get(control) !== name && control.matches(".adviser")) control.querySelector(".advice")?.remove();
    }
    if (!before.has(focused) || (after.get(focused) === before.get(focused) && document.activeElement === focused)) return;
    const [heir] = [...after].find(([, name]) => name === before.get(focused)) ?? [];
    if (!heir) return focusOn(root.querySelector("#drawer") ?? root.querySelector("#next") ?? root);
    heir.focus({ preventScroll: true });
    if (typeof selectionStart === "number") heir.setSelectionRange(selectionStart, selectionEnd);
  };
}

/** Returns what scrolls the field being typed in back to where it is now. */
function keepFieldInView() {
  const topOfField = () => (document.activeElement.matches("input, select, textarea") ? document.activeElement.getBoundingClientRect().top : NaN);
  const top = topOfField();
  return () => {
    const shift = topOfField() - top;
    if (shift && top > 0 && top < innerHeight) scrollBy({ top: shift, behavior: "instant" });
  };
}

// Catching up.

function dayOf(page) {
  return page.getElementById("orders-form")?.elements.day?.value;
}

/** What a page says outside the parts that can be swapped. */
function fixedText(page) {
  const copy = page.querySelector("main").cloneNode(true);
  for (const part of copy.querySelectorAll("[data-live], #tray, .banner, .error, time, textarea")) part.remove();
  return copy.textContent;
}

// All of the turn page can be swapped or redrawn.
const firstText = document.getElementById("day") ? null : fixedText(document);

function swapParts(fresh, isNewDay) {
  for (const part of document.querySelectorAll("[data-live]")) {
    const replacement = fresh.getElementById(part.id);
    if (!replacement || replacement.dataset.live === part.dataset.live) continue;
    // The server counts a commit's dice as read once it has shown them.
    if (part.id === "latest" && !replacement.childElementCount && !isNewDay) continue;
    // Its form is then refused if it is out of date, and comes back with the text.
    if ("keepsText" in part.dataset && [...part.querySelectorAll("textarea")].some((box) => box.value !== box.defaultValue)) continue;
    // What was chosen for one question must not seem to be the answer to the next.
    if (part.dataset.asks !== replacement.dataset.asks) {
      const isBegun = [...part.querySelectorAll("input:not([type=hidden]), select")].some((control) => valueOf(control) !== defaultOf(control));
      if (isBegun) announce("asked", "The game has moved on, so what you had chosen is cleared.");
      for (const form of part.querySelectorAll("form")) form.reset();
      if (replacement.dataset.asks) part.dataset.asks = replacement.dataset.asks;
      else delete part.dataset.asks;
    }
    const restore = keepPlace(part);
    part.dataset.live = replacement.dataset.live;
    part.replaceChildren(...replacement.cloneNode(true).childNodes);
    restore();
    settle();
  }
}

function copyHidden(fresh, names) {
  for (const name of names) {
    const source = fresh.querySelector(`input[type=hidden][name=${name}]`);
    if (source) for (const field of document.querySelectorAll(`input[type=hidden][name=${name}]`)) field.value = source.value;
  }
}

/** Returns whether all of the page is now as `fresh` has it. */
async function catchUp(fresh) {
  const isNewDay = Boolean(day && dayOf(fresh)) && dayOf(fresh) !== day;
  day = dayOf(fresh);
  copyHidden(fresh, ["csrf"]);
  swapParts(fresh, isNewDay);
  document.title = alerts.dataset.live ? `(!) ${title}` : title;
  document.dispatchEvent(new CustomEvent("galaxy:news"));
  if (isNewDay) announce("draft", `A new day has begun. ${document.getElementById("day")?.textContent ?? ""}`);

  if (follower) return follower(fresh);
  if (fresh.querySelector("leptos-island") && !document.querySelector("leptos-island")) location.replace(ownAddress());
  if (firstText === null) return true;
  if (fixedText(fresh) !== firstText) return false;
  if (day) copyHidden(fresh, STAMP);
  return true;
}

/** Returns the fault that is left, if any. */
async function fetchAndCatchUp(signal) {
  const response = await fetch(ownAddress(), { signal }).catch(() => null);
  const text = await response?.text().catch(() => null);
  // A second click must repeat the first one's form, so the page stands still while it is leaving.
  if (isLeaving()) return fault;
  if (typeof text !== "string" || response.status >= 500 || response.status === 429) return "unreachable";
  if (new URL(response.url).pathname === "/sign-in") return "signedOut";
  const fresh = new DOMParser().parseFromString(text, "text/html");
  if (!response.ok || !fresh.getElementById("alerts")) return "unseated";
  mark = fresh.getElementById("alerts").dataset.mark;
  // Another empire's page, or another release's, cannot be mixed with this one.
  const identity = (page) => [page.querySelector("h1").textContent, page.querySelector("script[src]").getAttribute("src")].join();
  if (identity(fresh) !== identity(document)) return "behind";
  const earlierAlerts = alertLinks();
  const scrollBack = keepFieldInView();
  const isCurrent = await catchUp(fresh);
  scrollBack();
  repeatNewAlerts(earlierAlerts);
  return isCurrent ? null : "behind";
}

export function refresh() {
  nextRefresh ??= inTurn(async (signal) => {
    nextRefresh = null;
    if (isLeaving()) return;
    const found = await fetchAndCatchUp(signal).catch((error) => {
      reportError(error);
      return "behind";
    });
    setFault(found);
  });
}

/** `catchUpRest` brings what is not `data-live` up to a fresh page, and returns whether it could. */
export function follow(catchUpRest) {
  follower = catchUpRest;
  if (mark !== alerts.dataset.mark) refresh();
}

// A browser allows few connections to one site, so a hidden tab gives its own up.
function listen() {
  stream?.close();
  clearTimeout(firstMark);
  if (document.hidden) return;
  let hasSpoken = false;
  heardAt = Date.now();
  firstMark = setTimeout(refresh, FIRST_MARK_MS);
  stream = new EventSource(alerts.dataset.stream);
  stream.addEventListener("message", ({ data }) => {
    hasSpoken = true;
    heardAt = Date.now();
    clearTimeout(firstMark);
    if (data !== mark || (fault && fault !== "behind")) refresh();
  });
  stream.addEventListener("error", () => {
    stream.close();
    clearTimeout(firstMark);
    heardAt = 0;
    // The server ends every stream after a while, which is no fault.
    if (!hasSpoken) refresh();
  });
}

const isShutOut = () => fault === "signedOut" || fault === "unseated";

function tick() {
  if (document.hidden || isShutOut()) return;
  if (Date.now() - heardAt > LONGEST_QUIET_MS) listen();
  else if (fault === "unreachable") refresh();
}

function stay() {
  clearTimeout(leaving);
  leaving = null;
  listen();
}

tray.setAttribute("aria-live", "polite");
main.append(tray);
new ResizeObserver(() => document.documentElement.style.setProperty("--tray", `${tray.offsetHeight}px`)).observe(tray);
new IntersectionObserver((entries) => {
  if (entries.at(-1).intersectionRatio > 0.9) for (const { href } of alertLinks()) unsay(href);
}, { threshold: 0.95 }).observe(alerts);

addEventListener("submit", ({ defaultPrevented }) => {
  if (defaultPrevented) return;
  clearTimeout(leaving);
  leaving = setTimeout(stay, LONGEST_LEAVING_MS);
});
addEventListener("pagehide", () => stream?.close());
addEventListener("pageshow", ({ persisted }) => persisted && stay());
addEventListener("focus", () => isShutOut() && refresh());
addEventListener("online", listen);
addEventListener("offline", refresh);
document.addEventListener("visibilitychange", listen);
setInterval(tick, TICK_MS);
listen();
