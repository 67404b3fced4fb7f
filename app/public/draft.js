// Saves the draft as it changes. Until the server has it, a copy stays on this device.

const PAUSE_MS = 300;
const RETRY_MS = 5000;

function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function remember(key, value) {
  try {
    if (value) localStorage.setItem(key, JSON.stringify(value));
    else localStorage.removeItem(key);
  } catch {
    // Without storage, the text still stands in the page.
  }
}

function warn(text, label, action) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent: label });
  const alert = document.getElementById("draft-alert");
  button.addEventListener("click", () => {
    alert.replaceChildren();
    action();
  });
  alert.classList.add("error");
  alert.replaceChildren(text, " ", button);
}

export function keepDraft(area, setText) {
  const { elements } = area.form;
  const address = area.form.getAttribute("action");
  const key = `draft ${address} ${document.querySelector("h1").textContent}`;
  const current = () => ({ revision: elements.revision.value, base: elements.base.value, tab: elements.tab.value, orders: area.value });
  const showSaved = (isSaved) => document.getElementById("draft").classList.toggle("unsaved", !isSaved);
  let saved = area.defaultValue;
  let timer;
  let isSaving = false;
  let isLeaving = false;

  /** The response's status, or 0 if none came. */
  function send({ revision, base, tab, orders }) {
    const body = new URLSearchParams({ csrf: elements.csrf.value, do: "save", revision, base, tab, orders });
    return fetch(address, { method: "POST", body, redirect: "manual" }).then((response) => response.status, () => 0);
  }

  async function save() {
    if (isSaving || isLeaving || area.value === saved) return;
    isSaving = true;
    const sent = current();
    const status = await send(sent);
    isSaving = false;
    if (isLeaving) return;
    if (status === 204) {
      saved = sent.orders;
      document.getElementById("draft-alert").replaceChildren();
      changed();
    } else if (status === 409) {
      warn("Your draft was changed or committed elsewhere, so this text is not saved.", "Load the latest", () => location.assign(address));
    } else if (status === 403) {
      warn("You are signed out, so this text is not saved.", "Sign in", () => location.assign(address));
    } else if (status !== 413) {
      timer = setTimeout(save, RETRY_MS);
    }
  }

  function changed() {
    const isSaved = area.value === saved;
    isLeaving = false;
    showSaved(isSaved && !isSaving);
    remember(key, isSaved && !isSaving ? null : current());
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  }

  /** Text that an earlier visit could not save comes back by itself, unless the draft has moved on since. */
  function restore(kept) {
    const isLatest = kept.base === elements.base.value || kept.tab === elements.saved_by.value;
    if (isLatest && kept.revision === elements.revision.value) {
      setText(kept.orders);
    } else if (!kept.wasSent) {
      warn("This device holds a different draft that was never saved.", "Use that one", () => setText(kept.orders));
    }
  }

  const kept = recall(key);
  if (kept?.wasSent) remember(key, null);
  area.addEventListener("input", changed);
  if (area.value !== saved) changed();
  else if (kept && kept.orders.trimEnd() !== saved) restore(kept);
  addEventListener("online", save);

  return {
    /** A form is taking the text to the server. The copy stays, in case it never arrives. */
    sending() {
      isLeaving = true;
      if (area.value !== saved) remember(key, { ...current(), wasSent: true });
    },
  };
}
