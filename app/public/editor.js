// The editor's toolbar, pasting, pictures, live preview and autosave. The server does all the rendering.

import { applyTool, insertBlock, insertText } from "./editor-tools.js";

const PAUSE_MS = 600;
const LONGEST_WAIT_MS = 5000;
const CHECK_IN_MS = 20000;

const form = document.querySelector("form.editor");
const body = form.elements.body;
const address = form.getAttribute("action");
const status = document.getElementById("save-status");

// Edits are counted, so that an answer to an earlier one is never taken for the latest.
let edits = 0;
let savedEdits = 0;
let waitingSince = 0;
let timer = null;
let saving = null;
let isLeaving = false;

function say(text, isFault = false) {
  status.textContent = text;
  status.classList.toggle("error", isFault);
}

function typed() {
  const fields = new URLSearchParams();
  for (const [name, value] of new FormData(form)) if (typeof value === "string") fields.set(name, value);
  return fields;
}

async function ask(action, fields) {
  fields.set("do", action);
  fields.set("csrf", form.elements.csrf.value);
  const response = await fetch(address, { method: "POST", body: fields }).catch(() => null);
  if (response?.ok && !response.redirected) return response.json();
  if (response?.status === 413) return { faults: ["That is too large to send."] };
  if (response && response.status < 500) return { faults: ["You are signed out, or may no longer edit this post. Copy your text, then reload."] };
  return { faults: ["The site cannot be reached. Keep this page open."], isPassing: true };
}

function showCompany(names) {
  const banner = document.getElementById("company");
  banner.hidden = names.length === 0;
  banner.textContent = names.length ? `Also open in the editor of ${new Intl.ListFormat("en-GB").format(names)}. Agree who saves first.` : "";
}

async function save() {
  const sent = edits;
  const answer = await ask("autosave", typed());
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
  if (answer.clash) say("Someone else has saved this post. Your text is kept aside; save to compare the two.", true);
  else if (answer.faults.length) say(`Only the headline and text are saved. ${answer.faults.join(" ")}`, true);
  else if (sent === edits) say({ nothing: "", draft: "Draft saved.", aside: "Your headline and text are kept, but not yet in the post." }[answer.kept]);
}

async function flush() {
  clearTimeout(timer);
  while (saving) await saving;
  waitingSince = 0;
  if (edits === savedEdits || isLeaving) return;
  saving = save().finally(() => (saving = null));
}

function noteEdit(event) {
  if (["image", "alt", "caption", "when"].includes(event.target.name)) return;
  edits += 1;
  waitingSince ||= Date.now();
  say("Saving…");
  clearTimeout(timer);
  timer = setTimeout(flush, Math.min(PAUSE_MS, waitingSince + LONGEST_WAIT_MS - Date.now()));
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

// The plain text goes in at once. It is replaced by the formatted one unless the writer has typed on.
async function paste(event) {
  const [html, plain] = ["text/html", "text/plain"].map((type) => event.clipboardData.getData(type));
  if (!plain) return offerPicture(event, event.clipboardData.files);
  // A code editor's HTML only colours text that is Markdown already. Google Docs has the same style, but on spans.
  if (!html || /<div[^>]*white-space:\s*pre[;"]/.test(html.slice(0, 600))) return;
  event.preventDefault();
  const start = body.selectionStart;
  insertText(body, plain);
  const [end, text] = [body.selectionEnd, body.value];
  const { markdown } = await ask("paste", new URLSearchParams({ html }));
  if (!markdown || markdown === plain.trim() || body.value !== text || document.activeElement !== body) return;
  body.setSelectionRange(start, end);
  (markdown.includes("\n") ? insertBlock : insertText)(body, markdown);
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
form.addEventListener("submit", async (event) => {
  const button = event.submitter;
  if (["picture", "preview"].includes(button.value)) {
    event.preventDefault();
    const isInPictureDrawer = button.value === "picture" || document.activeElement.closest("#pictures");
    return isInPictureDrawer ? addPicture(form.querySelector('[value="picture"]')) : flush();
  }
  isLeaving = true;
  if (!saving) return;
  // An autosave that landed after this would put the older text back.
  event.preventDefault();
  await saving;
  form.requestSubmit(button);
});
for (const other of document.querySelectorAll("main form:not(.editor)")) other.addEventListener("submit", () => (isLeaving = true));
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
document.addEventListener("visibilitychange", flush);
setInterval(async () => document.hidden || showCompany((await ask("watch", new URLSearchParams())).company ?? []), CHECK_IN_MS);
