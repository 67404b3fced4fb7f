// Small comforts for every page: the theme, times in the reader's zone, copying a link.
// Nothing depends on this script. It loads before the page so that a chosen theme does not flash.

const root = document.documentElement;
/** Longer than the gap in a slow double tap. */
const SETTLING_MS = 600;
/** A form that went through is answered by a redirect. */
const wasRedirected = performance.getEntriesByType("navigation")[0]?.redirectCount > 0;
let settling;

function storedTheme() {
  try {
    return localStorage.getItem("theme");
  } catch {
    return null;
  }
}

function offerTheme() {
  const button = document.getElementById("theme");
  const current = () => root.dataset.theme ?? (matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark");
  const label = () => (button.textContent = current() === "dark" ? "Light theme" : "Dark theme");
  label();
  matchMedia("(prefers-color-scheme: light)").addEventListener("change", label);
  button.hidden = false;
  button.addEventListener("click", () => {
    root.dataset.theme = current() === "dark" ? "light" : "dark";
    label();
    try {
      localStorage.setItem("theme", root.dataset.theme);
    } catch {
      // Without storage the choice lasts for this page.
    }
  });
}

function localizeTimes() {
  if (root.dataset.zoneChosen) return;
  const styles = {
    date: { day: "numeric", month: "long", year: "numeric" },
    moment: { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "short" },
  };
  for (const [style, options] of Object.entries(styles)) {
    const format = new Intl.DateTimeFormat("en-GB", options);
    for (const time of document.querySelectorAll(`time[data-style="${style}"]`)) {
      time.textContent = format.format(new Date(time.dateTime));
    }
  }
}

// A new campaign starts in the host's own zone.
function suggestZone() {
  const fields = document.querySelector("[data-suggest-zone]");
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const select = fields?.querySelector("select");
  if (select && [...select.options].some((option) => option.value === zone)) select.value = zone;
}

function offerPrinting() {
  for (const button of document.querySelectorAll("button[data-print]")) {
    button.hidden = false;
    button.addEventListener("click", () => window.print());
  }
}

function offerCopying() {
  for (const input of document.querySelectorAll("input[data-copy]")) {
    input.addEventListener("focus", () => input.select());
    if (!navigator.clipboard) continue;
    const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent: "Copy" });
    button.addEventListener("click", () => navigator.clipboard.writeText(input.value).then(() => (button.textContent = "Copied")));
    input.after(button);
  }
}

// The replay's slider swaps each day in. A copy on disk cannot fetch, so there it opens the day's file.
function offerSliding() {
  const slider = document.getElementById("day-slider");
  if (!slider) return;
  const chosen = () => document.querySelectorAll("#days a")[slider.value];
  let isLoading = false;
  async function show() {
    if (isLoading) return;
    const day = chosen();
    isLoading = true;
    try {
      const page = new DOMParser().parseFromString(await (await fetch(day.href)).text(), "text/html");
      document.getElementById("replay").replaceChildren(...page.getElementById("replay").childNodes);
      history.replaceState(null, "", day.search);
      localizeTimes();
    } catch {
      location.assign(day.href);
    }
    isLoading = false;
    if (chosen() !== day) await show();
  }
  slider.addEventListener("input", () => slider.setAttribute("aria-valuetext", chosen().textContent));
  if (location.protocol === "file:") slider.addEventListener("change", () => location.assign(chosen().href));
  else slider.addEventListener("input", show);
}

// The server would refuse it too, but only after the wait.
function refuseLargeFiles() {
  for (const input of document.querySelectorAll("input[data-largest]")) {
    input.addEventListener("change", () => {
      const isTooLarge = input.files[0]?.size > Number(input.dataset.largest);
      input.setCustomValidity(isTooLarge ? `That file is larger than ${input.dataset.largest / 2 ** 20} MiB.` : "");
      if (isTooLarge) input.reportValidity();
    });
  }
}

// Unsaved drafts are secrets, and the next person at this device may be a rival.
function forgetDraftsOnSignOut() {
  document.querySelector('form[action="/sign-out"]')?.addEventListener("submit", () => {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith("draft "))) localStorage.removeItem(key);
  });
}

// `draft.js` keeps a copy of the text that a form takes, in case it never arrives. Only the next page can tell.
function forgetDeliveredDraft() {
  // On a slow line, `draft.js` can arrive after the form has gone.
  document.getElementById("orders-form")?.addEventListener("submit", ({ target }) => (target.dataset.wasSent = "yes"));
  try {
    const key = JSON.parse(sessionStorage.getItem("sent draft"));
    sessionStorage.removeItem("sent draft");
    const wasShownAgain = document.getElementById("draft") && document.querySelector(".banner.bad");
    if (key && (wasRedirected || wasShownAgain)) localStorage.removeItem(key);
  } catch {
    // Without storage there is no copy.
  }
}

// A page can hold several forms. What is typed in one outlasts the sending of another, for one page load.
function carryTypedText() {
  const boxes = () => [...document.querySelectorAll('form[method="post"] textarea:is([name="message"], [name="statement"], [name="result"], [name="story"], [name="reason"], #writing *), #publish-headline')];
  let sent;
  document.addEventListener("submit", (event) => (sent = event.target));
  addEventListener("pagehide", () => {
    const typed = boxes().filter((box) => box.form !== sent && box.value !== box.defaultValue);
    if (typed.length) sessionStorage.setItem("typed", JSON.stringify([location.pathname, typed.map((box) => [box.id, box.value])]));
  });
  try {
    const [path, typed] = JSON.parse(sessionStorage.getItem("typed")) ?? [];
    sessionStorage.removeItem("typed");
    for (const [id, text] of path === location.pathname ? typed : []) {
      const box = boxes().find((each) => each.id === id && !each.value);
      if (!box) continue;
      box.value = text;
      box.closest("details")?.setAttribute("open", "");
    }
  } catch {
    // Without storage nothing is carried.
  }
}

// Just after a page has changed, buttons that commit take no taps: one may have slid under the finger.
function settle(duration) {
  root.classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => root.classList.remove("settling"), duration);
}

root.classList.add("has-scripts");
// A page's clock starts at the tap that asked for it.
if (wasRedirected) settle(SETTLING_MS - performance.now());
document.addEventListener("galaxy:moved", () => settle(SETTLING_MS));
document.addEventListener("pointerdown", () => root.classList.contains("settling") && settle(SETTLING_MS));
// A form that the browser refuses jumps to its fault, so a second tap would land on some other field.
document.addEventListener("invalid", () => {
  root.classList.add("recoiling");
  setTimeout(() => root.classList.remove("recoiling"), SETTLING_MS);
}, true);
document.addEventListener("galaxy:news", localizeTimes);
if (storedTheme()) root.dataset.theme = storedTheme();

document.addEventListener("DOMContentLoaded", () => {
  offerTheme();
  localizeTimes();
  suggestZone();
  offerCopying();
  offerPrinting();
  offerSliding();
  refuseLargeFiles();
  forgetDraftsOnSignOut();
  forgetDeliveredDraft();
  carryTypedText();
});
