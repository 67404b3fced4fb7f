// Saves the draft as it changes. Until the server has it, a copy stays on this device.
// Where this page's text and the server's have both moved on, nothing is saved until the player chooses.

const { STAMP, announce, element, inTurn, isLeaving, quietButton, refresh, settle } = await import(`./live.js${new URL(import.meta.url).search}`);

const PAUSE_MS = 300;
const RETRY_MS = 5000;

/** The keys and values of the copies that this device keeps under `prefix`: one for each page that left one. */
function recall(prefix) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key === prefix || key.startsWith(`${prefix}\n`));
    return keys.map((key) => [key, JSON.parse(localStorage.getItem(key))]);
  } catch {
    return [];
  }
}

function remember(key, value, storage = "localStorage") {
  try {
    if (value) window[storage].setItem(key, JSON.stringify(value));
    else window[storage].removeItem(key);
  } catch {
    // Without storage, the text still stands in the page.
  }
}

const isSame = (one, other) => one.trimEnd() === other.trimEnd();
const stampOf = (form) => Object.fromEntries(STAMP.map((name) => [name, form.elements[name].value]));

function question(text, caption, quoted, ...buttons) {
  const quote = quoted && element("figure", {}, element("figcaption", {}, caption), element("pre", { tabIndex: 0 }, quoted));
  return element("div", { tabIndex: -1 }, element("p", {}, text), quote, element("div", { className: "actions" }, ...buttons));
}

export function keepDraft(area, setText) {
  const { form } = area;
  const section = document.getElementById("draft");
  const alert = document.getElementById("saving-notes");
  const address = form.getAttribute("action");
  // Back and Duplicate bring a page's markup again from the cache. Each copy needs its own name, or it could overwrite the other's draft.
  const tab = crypto.getRandomValues(new Uint32Array(4)).join("");
  const prefix = `draft ${address} ${document.querySelector("h1").textContent}`;
  const ownKey = `${prefix}\n${tab}`;
  /** The server's text and stamp, as last heard. The form's own stamp stays behind while there is a clash. */
  let saved = section.dataset.saved;
  let latest = stampOf(form);
  /** Why this page's text is held back, until the player chooses. */
  let clash = section.classList.contains("unsaved") ? "This text is not saved." : null;
  /** Keys and texts of other drafts on this device. */
  let offers = [];
  let asked = null;
  let note = null;
  let timer;
  /** A save has been sent and not confirmed, so the server may hold either text. */
  let isUnsure = false;

  const isSaved = () => !clash && !isUnsure && isSame(area.value, saved);

  /** Shows a passing message, or none, beside any question. */
  function tell(message) {
    note?.remove();
    note = message;
    if (note) alert.prepend(note);
  }

  const warn = (text) => tell(element("p", { className: "error" }, text));

  function show() {
    section.classList.toggle("unsaved", !isSaved());
    section.classList.toggle("clashing", Boolean(clash));
    remember(ownKey, isSaved() ? null : { ...stampOf(form), tab, orders: area.value, isHeldBack: Boolean(clash) });
  }

  function saveIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(() => inTurn(save), delay);
  }

  async function save(signal) {
    if (clash || isSaved() || !area.isConnected) return;
    if (isLeaving()) return saveIn(RETRY_MS);
    const orders = area.value;
    const body = new URLSearchParams({ ...stampOf(form), csrf: form.elements.csrf.value, do: "save", tab, orders });
    const wasUnsure = isUnsure;
    isUnsure = true;
    const status = await fetch(address, { method: "POST", body, redirect: "manual", signal }).then((response) => response.status, () => 0);
    if (isLeaving()) return saveIn(RETRY_MS);
    if (status === 204) {
      saved = orders.trimEnd();
      isUnsure = false;
      tell(null);
    } else if (status === 413) {
      isUnsure = wasUnsure;
      warn("This text is too long to be saved. Until you shorten it, your earlier draft stands.");
    } else if (status === 403 || status === 409) {
      isUnsure = wasUnsure;
      warn("This text is not saved.");
      refresh();
    } else {
      saveIn(RETRY_MS);
    }
    show();
  }

  function adoptLatest() {
    for (const name of STAMP) form.elements[name].value = latest[name];
  }

  function endClash() {
    clash = null;
    adoptLatest();
    tell(null);
    // The server's own account of the clash.
    for (const part of document.querySelectorAll("main .banner.bad, main label:has(> textarea[readonly])")) part.remove();
    ask();
  }

  function changed() {
    if (clash && isSame(area.value, saved)) endClash();
    if (isSaved()) tell(null);
    show();
    saveIn(PAUSE_MS);
  }

  function setAside(orders) {
    const key = `${prefix}\n${orders}`;
    remember(key, { orders, isHeldBack: true });
    offers.unshift([key, orders]);
  }

  function askAboutClash() {
    const keep = quietButton(saved ? "Keep this page’s text" : "Use this page’s text", () => {
      endClash();
      changed();
    });
    const drop = quietButton(saved ? "Load the saved draft" : "Discard it", () => {
      if (saved && area.value.trim()) setAside(area.value);
      setText(saved);
    });
    return question(clash, "The saved draft, which will run unless you replace it", saved, keep, drop);
  }

  function askAboutOffer([key, orders]) {
    const close = () => {
      remember(key, null);
      offers.shift();
      ask();
    };
    const use = quietButton("Use that one", () => {
      close();
      setText(orders);
    });
    return question("This device holds a different draft.", "It is not saved, and will not run", orders, use, quietButton("Discard it", close));
  }

  function ask() {
    const next = clash ? askAboutClash() : offers.length > 0 ? askAboutOffer(offers[0]) : null;
    if (next?.textContent === asked?.textContent) return;
    const hadFocus = asked?.contains(document.activeElement);
    asked?.remove();
    asked = next;
    if (asked) alert.append(asked);
    if (hadFocus) (asked ?? document.getElementById("next") ?? area).focus({ preventScroll: true });
    settle();
  }

  function catchUp(fresh) {
    const [own, known, wasSaved] = [stampOf(form), saved, !clash && isSame(area.value, saved)];
    saved = fresh.getElementById("draft").dataset.saved;
    latest = stampOf(fresh.getElementById("orders-form"));
    isUnsure = false;
    const isSameTurn = latest.day === own.day && latest.revision === own.revision;
    const isOwnSave = isSameTurn && latest.saved_by === tab;

    if (isSame(area.value, saved)) {
      adoptLatest();
      changed();
    } else if (!clash && (isOwnSave || (isSameTurn && saved === known))) {
      adoptLatest();
      saveIn(latest.base === own.base ? RETRY_MS : PAUSE_MS);
    } else if (wasSaved) {
      adoptLatest();
      setText(saved);
      if (latest.day === own.day) announce("draft", `Your draft was ${isSameTurn ? "changed" : "committed"} elsewhere. This page has caught up.`);
    } else {
      if (latest.day !== own.day) clash = "The day ended before this text was saved, so this text is not part of any turn.";
      else if (!isSameTurn || saved !== known) clash = "Your draft was changed or committed elsewhere, so this text is not saved.";
      tell(null);
    }
    for (const [key, orders] of offers) if (isSame(orders, saved)) remember(key, null);
    offers = offers.filter(([, orders]) => !isSame(orders, saved));
    ask();
    show();
  }

  /** Text that an earlier page could not save comes back by itself, unless the draft has moved on since. */
  function restore(key, kept) {
    const isSameTurn = kept.day === latest.day && kept.revision === latest.revision;
    const followsOn = isSameTurn && !kept.isHeldBack && (kept.base === latest.base || kept.tab === latest.saved_by);
    if (followsOn && isSaved()) setText(kept.orders);
    if (isSame(kept.orders, saved) || isSame(kept.orders, area.value) || !kept.orders.trim()) remember(key, null);
    else offers.push([key, kept.orders]);
  }

  form.elements.tab.value = tab;
  if (form.dataset.wasSent) remember("sent draft", ownKey, "sessionStorage");
  for (const [key, kept] of recall(prefix)) restore(key, kept);
  area.addEventListener("input", changed);
  addEventListener("online", () => saveIn(0));
  changed();
  ask();

  return {
    tell,
    catchUp,

    /** Turns to the question, if a clash is undecided. Returns whether it is. */
    insist() {
      if (!clash) return false;
      warn("Choose a draft first.");
      asked.focus({ preventScroll: true });
      return true;
    },

    /** A form that acts on the draft takes the text as it stands here. `site.js` drops the copy if it arrives. */
    attach(formData) {
      for (const [name, value] of Object.entries({ ...stampOf(form), tab, orders: area.value })) formData.set(name, value);
      remember("sent draft", ownKey, "sessionStorage");
    },

    /** A form that acts by itself takes only text that is waiting to be saved. */
    attachIfWaiting(formData) {
      for (const [name, value] of Object.entries({ ...latest, tab })) formData.set(name, value);
      if (clash || isSaved()) formData.delete("orders");
      else formData.set("orders", area.value);
    },
  };
}
