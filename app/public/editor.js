// The editor's toolbar, pasting, pictures, live preview and autosave. The server does all the rendering.

import { applyTool, insertBlock, insertText } from "./editor-tools.js";

const PAUSE_MS = 600;
const LONGEST_WAIT_MS = 5000;
const CHECK_IN_MS = 20000;
const PATIENCE_MS = 30000;
const REFUSED = 422;
const TOO_LARGE = 413;

const form = document.querySelector("form.editor");
const body = form.elements.body;
const address = form.getAttribute("action");
const status = document.getElementById("save-status");
const mainButton = form.querySelector('.actions > button:not([value="preview"])');
const isDraft = form.querySelector('button[value="save"]') !== null;
// Apart from the status, which the next autosave overwrites.
const unsent = newAlert();
const unpasted = newAlert();

// Edits are counted, so that an answer to an earlier one is never taken for the latest.
let edits = 0;
let savedEdits = 0;
let waitingSince = 0;
let timer = null;
let saving = null;
let isSending = false;
let isHandingOver = false;
let isLeaving = false;

function newAlert() {
  const alert = Object.assign(document.createElement("p"), { className: "error" });
  alert.setAttribute("role", "alert");
  return alert;
}

function say(text, isFault = false) {
  status.textContent = text;
  status.classList.toggle("error", isFault);
}

// As the browser sends a plain form: of a file, only its name.
function fieldsOf(source) {
  return new URLSearchParams([...new FormData(source)].map(([name, value]) => [name, value.name ?? value]));
}

// Null if no answer came. A picture may take any time.
function post(fields) {
  const signal = fields instanceof FormData ? null : AbortSignal.timeout(PATIENCE_MS);
  return fetch(address, { method: "POST", body: fields, signal }).catch(() => null);
}

// Null if it is the connection or the server that failed.
function refusalIn(response) {
  if (!response || response.status >= 500 || [408, 429].includes(response.status)) return null;
  if (response.status === TOO_LARGE) return "That is too large to send.";
  return "You are signed out, or may no longer edit this post. Copy your text, then reload.";
}

async function ask(action, fields) {
  fields.set("do", action);
  fields.set("csrf", form.elements.csrf.value);
  const response = await post(fields);
  const unreached = { faults: ["The site cannot be reached. Keep this page open."], isPassing: true };
  if (response?.ok && !response.redirected) return response.json().catch(() => unreached);
  const refusal = refusalIn(response);
  return refusal ? { faults: [refusal] } : unreached;
}

function showCompany(names) {
  const banner = document.getElementById("company");
  banner.hidden = names.length === 0;
  banner.textContent = names.length ? `Also open in the editor of ${new Intl.ListFormat("en-GB").format(names)}. Agree who saves first.` : "";
}

async function save() {
  const sent = edits;
  const answer = await ask("autosave", fieldsOf(form));
  if (!answer.kept) {
    if (answer.isPassing) timer = setTimeout(flush, LONGEST_WAIT_MS);
    return say(`Not saved. ${answer.faults.join(" ")}`, true);
  }
  savedEdits = sent;
  document.getElementById("preview").innerHTML = answer.preview;
  document.dispatchEvent(new CustomEvent("galaxy:news"));
  showCompany(answer.company);
  if (answer.kept === "draft") {
    form.elements.version.value = answer.version;
    history.replaceState(null, "", address);
    document.getElementById("revisions").href = `${address}/revisions`;
    for (const part of document.querySelectorAll("[data-once-saved]")) part.hidden = false;
  }
  const waiting = answer.kept === "aside" ? ` Readers will not see your edit until you press “${mainButton.textContent}”.` : "";
  // What is kept aside holds every field as it was typed, faults and all.
  const partly = { nothing: "Not saved.", draft: "Only the headline and text are saved.", aside: "Kept for you." }[answer.kept];
  if (answer.clash) say("Someone else has saved this post. Your text is kept aside; save to compare the two.", true);
  else if (answer.faults.length) say(`${partly} ${answer.faults.join(" ")}${waiting}`, true);
  else if (sent === edits) say({ nothing: "", draft: "Draft saved.", aside: `Kept for you.${waiting}` }[answer.kept]);
}

async function flush() {
  clearTimeout(timer);
  while (saving) await saving;
  waitingSince = 0;
  if (edits === savedEdits || isSending || isLeaving) return;
  saving = save().finally(() => (saving = null));
}

function noteEdit(event) {
  // A draft has no time until it is scheduled.
  if (["image", "alt", "caption"].includes(event.target.name) || (event.target.name === "when" && isDraft)) return;
  edits += 1;
  // The writer may have stopped the browser from leaving.
  isLeaving = false;
  waitingSince ||= Date.now();
  say("Saving…");
  clearTimeout(timer);
  timer = setTimeout(flush, Math.min(PAUSE_MS, waitingSince + LONGEST_WAIT_MS - Date.now()));
}

function whyUnsent(response, wasOnline, button) {
  const refusal = refusalIn(response);
  if (refusal) return `Nothing was changed. ${refusal}`;
  // A request that was not answered may still have arrived.
  const why = wasOnline || response ? "The site did not answer, so that may not have gone through." : "You were offline, so nothing was sent.";
  return `${why} Your text is still here: keep this page open, and press “${button.textContent}” again.`;
}

// A form that the browser sends and cannot deliver is replaced by an error page, text and all. So the page is left only once the site has answered.
async function send(source, button) {
  if (isSending) return;
  isSending = true;
  unsent.remove();
  // An autosave that landed after this would put the older text back.
  while (saving) await saving;
  const [fields, sent, wasOnline, before] = [fieldsOf(source), edits, navigator.onLine, status.textContent];
  if (button.name) fields.set(button.name, button.value);
  say("Sending…");
  const response = await post(fields);
  isSending = false;
  if (response?.redirected && new URL(response.url).pathname !== "/sign-in") {
    // What was typed meanwhile is not in the post, so the browser asks before it leaves.
    isLeaving = sent === edits;
    location.assign(response.url);
  } else if (response?.status === REFUSED) {
    // Nothing was changed, and the answer is this form with its faults marked, which the browser can ask for and show.
    isLeaving = true;
    isHandingOver = true;
    source.requestSubmit(button);
    isHandingOver = false;
  } else {
    say(edits === savedEdits ? before : "Saving…");
    unsent.textContent = whyUnsent(response, wasOnline, button);
    (button.closest(".actions") ?? button).after(unsent);
    unsent.scrollIntoView({ block: "nearest" });
  }
  flush();
}

function openDrawer(id) {
  const drawer = document.getElementById(id);
  drawer.open = true;
  drawer.scrollIntoView({ block: "nearest" });
  drawer.querySelector("input, button")?.focus();
}

function useTool(name) {
  if (name === "picture") openDrawer("pictures");
  else if (name === "embed") openDrawer("embeds");
  else applyTool(body, name);
}

// A picture cannot go in without its description, so one that is pasted or dropped waits in the drawer.
function offerPicture(event, files) {
  if (!files?.[0]?.type.startsWith("image/")) return;
  event.preventDefault();
  form.elements.image.files = files;
  openDrawer("pictures");
  form.elements.alt.focus();
}

async function addPicture(button) {
  const { image, alt, caption } = form.elements;
  const fields = new FormData();
  fields.set("alt", alt.value);
  fields.set("caption", caption.value);
  if (image.files[0]) fields.set("image", image.files[0]);
  button.disabled = true;
  const answer = image.validity.valid ? await ask("upload", fields) : { faults: [image.validationMessage] };
  button.disabled = false;
  document.getElementById("picture-fault").textContent = answer.faults.join(" ");
  if (!answer.markdown) return;
  image.value = alt.value = caption.value = "";
  document.getElementById("pictures").open = false;
  insertBlock(body, answer.markdown);
}

function reportPaste(faults) {
  if (!faults.length) return;
  unpasted.textContent = faults.join(" ");
  body.after(unpasted);
  unpasted.scrollIntoView({ block: "nearest" });
}

// The plain text goes in at once. It is replaced by the formatted one unless the writer has typed on.
async function paste(event) {
  const [html, plain] = ["text/html", "text/plain"].map((type) => event.clipboardData.getData(type));
  unpasted.remove();
  if (!plain) return offerPicture(event, event.clipboardData.files);
  // A code editor's HTML only colours text that is Markdown already. Google Docs has the same style, but on spans.
  if (!html || /<div[^>]*white-space:\s*pre[;"]/.test(html.slice(0, 600))) return;
  event.preventDefault();
  const start = body.selectionStart;
  insertText(body, plain);
  const [end, text] = [body.selectionEnd, body.value];
  const { markdown, faults } = await ask("paste", new URLSearchParams({ html }));
  if (markdown === plain.trim()) return reportPaste(faults);
  if (!markdown || body.value !== text || document.activeElement !== body) {
    // Faults that come with Markdown are what it lacks, which the plain text may well have.
    return reportPaste(["Only the plain text was pasted.", ...(markdown === undefined ? faults : [])]);
  }
  body.setSelectionRange(start, end);
  (markdown.includes("\n") ? insertBlock : insertText)(body, markdown);
  reportPaste(faults);
}

const toolbar = form.querySelector(".toolbar");
toolbar.hidden = false;
body.before(toolbar);
for (const button of form.querySelectorAll("[data-insert]")) button.hidden = false;

form.addEventListener("input", noteEdit);
form.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.tool) useTool(button.dataset.tool);
  if (button?.dataset.insert) (button.dataset.insert.startsWith("{{") ? insertBlock : insertText)(body, button.dataset.insert);
});
form.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (!["picture", "preview"].includes(button.value)) return;
  event.preventDefault();
  const isInPictureDrawer = button.value === "picture" || document.activeElement.closest("#pictures");
  return isInPictureDrawer ? addPicture(form.querySelector('[value="picture"]')) : flush();
});
document.querySelector("main").addEventListener("submit", (event) => {
  if (event.defaultPrevented || isHandingOver || event.target.getAttribute("action") !== address) return;
  event.preventDefault();
  send(event.target, event.submitter);
});
body.addEventListener("paste", paste);
body.addEventListener("drop", (event) => offerPicture(event, event.dataTransfer.files));
form.addEventListener("keydown", (event) => {
  const tool = { b: "bold", i: "italic", k: "link" }[event.key];
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
  if (event.key === "s") flush();
  else if (tool && event.target === body) useTool(tool);
  else return;
  event.preventDefault();
});
addEventListener("pageshow", () => (isLeaving = false));
addEventListener("beforeunload", (event) => edits !== savedEdits && !isLeaving && event.preventDefault());
addEventListener("online", flush);
document.addEventListener("visibilitychange", flush);
setInterval(async () => document.hidden || showCompany((await ask("watch", new URLSearchParams())).company ?? []), CHECK_IN_MS);
