// The command screen's events. Every control is a real form, so until the engine has loaded, the server answers.

const version = new URL(import.meta.url).search;
const [{ keepDraft }, live] = await Promise.all(["draft", "live", "formation"].map((name) => import(`./${name}.js${version}`)));

const TYPING_PAUSE_MS = 120;

const island = document.querySelector("leptos-island");
const area = document.getElementById("orders");
let engine = null;
/** The game as the screen shows it. */
let shown = island && gameIn(document);
let redraw;

const fieldsOf = (form, button) => Object.fromEntries(new FormData(form, button));
const nextFrame = () => new Promise(requestAnimationFrame);

/** All that the screen is drawn from, apart from the draft. */
function gameIn(page) {
  const { day, revision } = page.getElementById("orders-form").elements;
  const { view, yesterday } = JSON.parse(page.querySelector("leptos-island").dataset.props);
  return JSON.stringify([day.value, revision.value, view, yesterday]);
}

function setText(text) {
  area.value = text;
  area.dispatchEvent(new Event("input", { bubbles: true }));
}

function say(element, { Ok: summary, Err: refusal }) {
  element.classList.toggle("error", Boolean(refusal));
  element.replaceChildren(refusal ? refusal.message : (summary ?? ""));
  if (!refusal?.cause.rule) return;
  const book = document.querySelector("#orders-hint a").pathname;
  element.append(" ", Object.assign(document.createElement("a"), { href: `${book}#${refusal.cause.rule}`, textContent: refusal.cause.rule }));
}

/** Says why a press came to nothing: in its slip, or else wherever the page is scrolled. */
function refuse(form, refusal) {
  const verdict = form.querySelector(".verdict") ?? document.createElement("p");
  say(verdict, { Err: refusal });
  if (verdict.isConnected) verdict.scrollIntoView({ block: "nearest" });
  else draft.tell(verdict);
  return verdict;
}

function checkSlip(slip) {
  say(slip.querySelector(".verdict"), JSON.parse(engine.try_slip(JSON.stringify(fieldsOf(slip)))));
}

/**
 * Redrawing reuses elements, so whatever was open or half typed is put away, and the focus is given a home.
 * That is never a button that commits, which a second Enter would press.
 */
async function afterPress(button, step, hasMoved) {
  const card = button.closest(".card")?.id;
  const wasInDraft = Boolean(button.closest("#draft"));
  for (const details of island.querySelectorAll("details[open]")) details.open = false;
  for (const slip of island.querySelectorAll("form.slip")) slip.reset();
  for (const verdict of island.querySelectorAll(".verdict")) verdict.replaceChildren();
  await nextFrame();
  history.replaceState(null, "", `?step=${step}`);
  if (hasMoved) {
    filterCards("");
    document.getElementById("step-title").focus({ preventScroll: true });
    island.querySelector(".command").scrollIntoView();
  } else if (card) {
    document.getElementById(card)?.focus({ preventScroll: true });
  } else if (!wasInDraft) {
    (island.querySelector(".shortcuts button:not([name=play])") ?? document.getElementById("step-title")).focus({ preventScroll: true });
  } else if (!button.isConnected) {
    island.querySelector("#draft button[value=preview]").focus({ preventScroll: true });
  }
}

function onSubmit(event) {
  const { target: form, submitter: button } = event;
  if (!island.isConnected || (form !== area.form && !form.matches(".slip"))) return;
  const fields = fieldsOf(form, button);
  const { pathname } = new URL(button?.getAttribute("formaction") ?? form.getAttribute("action"), location);
  const actsAlone = pathname.endsWith("/answer");
  const isEdit = !actsAlone && !pathname.endsWith("/end-day");
  engine?.retype(area.value);
  const result = engine && isEdit ? JSON.parse(engine.press(JSON.stringify(fields))) : null;
  draft.tell(null);
  if (result?.Err) {
    event.preventDefault();
    refuse(form, result.Err);
  } else if (result && result.Ok.commit_lines === null) {
    event.preventDefault();
    live.settle();
    setText(result.Ok.text);
    afterPress(button, result.Ok.step, "go" in fields);
  } else if (!navigator.onLine) {
    event.preventDefault();
    const verdict = refuse(form, { message: "You are offline. Your draft is kept on this device; try again when you are back.", cause: {} });
    addEventListener("online", () => (form.contains(verdict) ? verdict.replaceChildren() : verdict.remove()), { once: true });
  } else if (!actsAlone && fields.do !== "commit" && draft.insist()) {
    // Commit goes on, since the server shows both drafts before it lets one replace the other.
    event.preventDefault();
  } else {
    form.addEventListener("formdata", ({ formData }) => (actsAlone ? draft.attachIfWaiting(formData) : draft.attach(formData)), { once: true });
  }
}

function offerCompletions() {
  const before = area.value.slice(0, area.selectionStart);
  const found = engine && document.activeElement === area ? JSON.parse(engine.complete(before.split("\n").pop())).Ok : [];
  const buttons = found.map(({ typed, text }) => {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent: text });
    // Keeps a phone's keyboard up.
    button.addEventListener("pointerdown", (event) => event.preventDefault());
    button.addEventListener("click", () => {
      area.focus();
      area.setRangeText(`${text} `, before.length - typed.length, before.length, "end");
      area.dispatchEvent(new Event("input", { bubbles: true }));
    });
    return button;
  });
  document.getElementById("completions").replaceChildren(...buttons);
}

function filterCards(wanted) {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  for (const card of island.querySelectorAll(".card")) {
    card.hidden = !plain(card.querySelector("strong").textContent).includes(plain(wanted.trim()));
  }
  for (const search of island.querySelectorAll(".find")) search.value = wanted;
}

function onInput({ target }) {
  if (target === area) {
    // Redrawing a large empire takes longer than a keystroke, so it waits for a pause.
    clearTimeout(redraw);
    redraw = setTimeout(() => engine?.retype(area.value), TYPING_PAUSE_MS);
    offerCompletions();
  } else if (target.matches(".find")) {
    filterCards(target.value);
  } else if (engine && target.form?.matches(".slip") && island.contains(target)) {
    checkSlip(target.form);
  }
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
  // The stamp waits with the screen, or yesterday's buttons would act on today.
  if (hasGameChanged && !engine) return false;
  if (!engine || (!hasGameChanged && fresh.getElementById("draft").dataset.saved === area.value.trimEnd())) {
    draft.catchUp(fresh);
    return true;
  }

  const [text, day] = [area.value, area.form.elements.day.value];
  const restore = live.keepPlace(island);
  if (hasGameChanged && !engine.renew(freshIsland.dataset.props)) return false;
  shown = game;
  draft.catchUp(fresh);
  if (!hasGameChanged && area.value === text) return true;
  engine.retype(area.value);
  live.settle();
  if (fresh.getElementById("orders-form").elements.day.value !== day) history.replaceState(null, "", area.form.getAttribute("action"));
  // The engine draws once this task is over.
  await new Promise((resolve) => setTimeout(resolve));
  restore();
  filterCards(island.querySelector(".find")?.value ?? "");
  const hadVerdict = island.querySelector(".verdict:not(:empty)");
  for (const verdict of island.querySelectorAll(".verdict")) verdict.replaceChildren();
  if (hadVerdict) island.querySelectorAll("details[open] > * > form.slip").forEach(checkSlip);
  return true;
}

const draft = area && keepDraft(area, setText);

if (island) {
  document.addEventListener("submit", onSubmit);
  document.addEventListener("input", onInput);
  live.follow(catchUp);

  const app = await import(`./app.js${version}`);
  await app.default({ module_or_path: `/assets/app.wasm${version}` });
  app.hydrate();
  await app[island.dataset.component](island);
  engine = app;
  // Whatever was typed, and whatever news came, before the engine arrived counts too.
  engine.retype(area.value);
  live.follow(catchUp);
  island.dataset.awake = "yes";
}
