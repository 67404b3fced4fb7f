// Wakes the command screen, whose state and events are in Rust, and joins it to what must work without it:
// saving the draft, sending a form, and fetching news.

const version = new URL(import.meta.url).search;
const [{ keepDraft }, live, chart] = await Promise.all(["draft", "live", "chart", "formation"].map((name) => import(`./${name}.js${version}`)));

/** A second tap this soon and this near is part of a double one. */
const DOUBLE_TAP = { ms: 600, pixels: 24 };

const island = document.querySelector("leptos-island");
const area = document.getElementById("orders");
/** The game as the screen shows it. */
let shown = island && gameIn(document);

function givenTo(page) {
  return JSON.parse(page.querySelector("leptos-island").dataset.props).given;
}

/** All that the screen is drawn from, apart from the draft. */
function gameIn(page) {
  const { day, revision } = page.getElementById("orders-form").elements;
  const { view, yesterday } = givenTo(page);
  return JSON.stringify([day.value, revision.value, view, yesterday]);
}

function setText(text) {
  area.value = text;
  area.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Returns false if the screen cancels the event. */
const tellScreen = (name, detail) => island.querySelector(".command").dispatchEvent(new CustomEvent(name, { detail, cancelable: true }));

/** Sends the draft along with a form that the screen has left to the server. */
function onSubmit(event) {
  const { target: form, submitter: button } = event;
  if (!island.isConnected || (form !== area.form && !form.matches(".slip"))) return;
  draft.tell(null);
  if (event.defaultPrevented) return;
  const actsAlone = new URL(button?.getAttribute("formaction") ?? form.getAttribute("action"), location).pathname.endsWith("/answer");
  if (!navigator.onLine) {
    event.preventDefault();
    const note = live.element("p", { className: "error" }, "You are offline. Your draft is kept on this device; try again when you are back.");
    draft.tell(note);
    addEventListener("online", () => note.remove(), { once: true });
  } else if (!actsAlone && !button?.matches("[name=do][value=commit]") && draft.insist()) {
    // Commit goes on, since the server shows both drafts before it lets one replace the other.
    event.preventDefault();
  } else {
    form.addEventListener("formdata", ({ formData }) => (actsAlone ? draft.attachIfWaiting(formData) : draft.attach(formData)), { once: true });
  }
}

/** A button goes once it is used, so the second half of a double tap can land on the one that takes its place. */
function ignoreSlidTaps() {
  let last = null;
  document.addEventListener("click", (event) => {
    const order = event.target.closest(":is(.card, #next) button[name=add]")?.value;
    const isSoon = last && event.timeStamp - last.timeStamp < DOUBLE_TAP.ms;
    const isSecondTap = isSoon && event.pointerType === "touch" && Math.hypot(event.x - last.x, event.y - last.y) < DOUBLE_TAP.pixels;
    if (order && last && order !== last.order && (isSecondTap || event.detail > 1)) event.preventDefault();
    else last = order && { order, timeStamp: event.timeStamp, x: event.x, y: event.y };
  });
}

/** The game or the empire has ended. What was typed stays to be read. */
function retire() {
  const { element } = live;
  const text = element("textarea", { readOnly: true, rows: 5, value: area.value });
  const label = element("label", { className: "field" }, "No more orders can be given. This is what you had written", text);
  island.replaceWith(area.value.trim() ? label : "");
  live.announce("draft", document.getElementById("day").textContent);
}

/** Returns whether the screen now shows the game as `fresh` has it. */
async function catchUp(fresh) {
  const freshIsland = fresh.querySelector("leptos-island");
  if (!island.isConnected) return !freshIsland;
  if (!freshIsland) {
    retire();
    return true;
  }
  const game = gameIn(fresh);
  const hasGameChanged = game !== shown;
  const { awake } = island.dataset;
  // The stamp waits with the screen, or yesterday's buttons would act on today.
  if (hasGameChanged && !awake) return false;
  if (!awake || (!hasGameChanged && fresh.getElementById("draft").dataset.saved === area.value.trimEnd())) {
    draft.catchUp(fresh);
    return true;
  }

  const [text, day] = [area.value, area.form.elements.day.value];
  const restore = live.keepPlace(island);
  if (hasGameChanged && !tellScreen("news", JSON.stringify(givenTo(fresh)))) return false;
  shown = game;
  draft.catchUp(fresh);
  if (!hasGameChanged && area.value === text) return true;
  live.settle();
  if (fresh.getElementById("orders-form").elements.day.value !== day) history.replaceState(null, "", area.form.getAttribute("action"));
  // The screen is drawn once this task is over.
  await new Promise((resolve) => setTimeout(resolve));
  restore();
  tellScreen("restored");
  return true;
}

/** Whoever types their orders finds the box open on the next page too. */
function rememberFold(fold) {
  try {
    fold.open ||= localStorage.getItem("types orders") === "true";
    fold.firstElementChild.addEventListener("click", () => localStorage.setItem("types orders", !fold.open));
  } catch {
    // Without storage it starts folded.
  }
}

const draft = area && keepDraft(area, setText);

if (island) {
  document.addEventListener("submit", onSubmit);
  ignoreSlidTaps();
  rememberFold(area.closest("details"));
  live.follow(catchUp);

  const app = await import(`./app.js${version}`);
  await app.default({ module_or_path: `/assets/app.wasm${version}` });
  app.hydrate();
  await app[island.dataset.component](island);
  chart.showAgain();
  island.dataset.awake = "yes";
  // Whatever news came before the engine arrived counts too.
  live.follow(catchUp);
}
