// Shows similar answered questions while one is typed. Without this script a button does the same.

const PAUSE_MS = 300;
const similar = document.getElementById("similar");
const form = similar.closest("form");
const button = form.querySelector("button[value=check]");
let timer;
let latest = 0;

async function look() {
  const turn = ++latest;
  const body = new URLSearchParams(new FormData(form));
  body.set("do", "similar");
  try {
    const reply = await fetch(form.action, { method: "POST", body, redirect: "error" });
    const html = await reply.text();
    if (reply.ok && turn === latest) similar.innerHTML = html;
  } catch {
    button.hidden = false;
  }
}

button.hidden = true;
form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(look, PAUSE_MS);
});
