// The command screen's events. Every control is a real form, so until the engine has loaded, the server answers.

const version = new URL(import.meta.url).search;
const [{ keepDraft }] = await Promise.all([import(`./draft.js${version}`), import(`./formation.js${version}`)]);

const TYPING_PAUSE_MS = 120;

const island = document.querySelector("leptos-island");
const area = document.getElementById("orders");
/** The engine, while it can be trusted: news from the server outdates the view that it holds. */
let engine = null;
let isOutdated = false;
let redraw;

const fieldsOf = (form, button) => Object.fromEntries(new FormData(form, button));
const nextFrame = () => new Promise(requestAnimationFrame);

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

/** A slip sends the draft as it stands on this page, which may be ahead of the saved one. */
function attachDraft(form) {
  if (form === area.form) return;
  form.addEventListener("formdata", ({ formData }) => {
    formData.set("orders", area.value);
    for (const name of ["base", "tab"]) formData.set(name, area.form.elements[name].value);
  }, { once: true });
}

/** Redrawing reuses elements, so whatever was open or half typed is put away, and the focus is given a home. */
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
    island.querySelector(".shortcuts button")?.focus({ preventScroll: true });
  } else if (!button.isConnected) {
    island.querySelector("#draft .actions button").focus({ preventScroll: true });
  }
}

function onSubmit(event) {
  const { target: form, submitter: button } = event;
  const fields = fieldsOf(form, button);
  const verdict = form.querySelector(".verdict") ?? document.getElementById("draft-alert");
  engine?.retype(area.value);
  const result = engine && !isOutdated ? JSON.parse(engine.press(JSON.stringify(fields))) : null;
  document.getElementById("draft-alert").replaceChildren();
  if (result?.Err) {
    event.preventDefault();
    say(verdict, result);
    verdict.scrollIntoView({ block: "nearest" });
  } else if (result && result.Ok.commit_lines === null) {
    event.preventDefault();
    setText(result.Ok.text);
    afterPress(button, result.Ok.step, "go" in fields);
  } else if (!navigator.onLine) {
    event.preventDefault();
    say(verdict, { Err: { message: "You are offline. Your draft is kept on this device; try again when you are back.", cause: {} } });
    addEventListener("online", () => verdict.replaceChildren(), { once: true });
    verdict.scrollIntoView({ block: "nearest" });
  } else {
    attachDraft(form);
    draft.sending();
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
  } else if (engine && !isOutdated && target.form?.matches(".slip")) {
    say(target.form.querySelector(".verdict"), JSON.parse(engine.try_slip(JSON.stringify(fieldsOf(target.form)))));
  }
}

const draft = area && keepDraft(area, setText);

if (island) {
  island.addEventListener("submit", onSubmit);
  document.addEventListener("input", onInput);
  document.addEventListener("galaxy:news", ({ detail }) => (isOutdated ||= detail.hasGameChanged));

  const app = await import(`./app.js${version}`);
  await app.default({ module_or_path: `/assets/app.wasm${version}` });
  app.hydrate();
  await app[island.dataset.component](island);
  engine = app;
  // Whatever was typed before the engine arrived counts too.
  engine.retype(area.value);
  island.dataset.awake = "yes";
}
