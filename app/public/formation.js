// The formation editor's + and − buttons, and its adviser.

/** Where every unit must be placed, it moves one between columns. */
function nudge(button) {
  const formation = button.closest(".formation");
  const input = button.closest(".column").querySelector("input[type=number]");
  const others = [...formation.querySelectorAll("input[type=number]")].filter((other) => other !== input);
  const units = (field) => field.valueAsNumber || 0;
  const by = Number(button.dataset.by);
  if (units(input) + by < 1) return;
  const unplaced = Number(formation.dataset.units) - others.reduce((sum, other) => sum + units(other), units(input));
  if (formation.dataset.units && unplaced * by <= 0) {
    // A unit comes from the largest other column, and goes to the smallest.
    const [partner] = others.sort((a, b) => by * (units(b) - units(a)));
    if (units(partner) - by < 1) return;
    partner.value = units(partner) - by;
  }
  input.value = units(input) + by;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Returns the editor that it filled in. */
function fillIn(button) {
  const fields = Object.entries(JSON.parse(button.dataset.fields)).map(([name, value]) => Object.assign(button.form.elements[name], { value }));
  fields[0].dispatchEvent(new Event("input", { bubbles: true }));
  return fields[0].closest(".formation");
}

/** The search runs on the server, so the page stays free meanwhile. */
async function advise(form, button) {
  const place = button.closest(".adviser").querySelector(".answer");
  const body = new URLSearchParams(new FormData(form, button));
  const draft = document.getElementById("orders");
  if (draft) body.set("orders", draft.value);
  const shown = Object.assign(document.createElement("p"), { className: "advice", textContent: "Thinking…" });
  place.querySelector(".advice")?.remove();
  place.append(shown);
  const text = await fetch(form.getAttribute("action"), { method: "POST", body }).then((response) => response.text(), () => "");
  const page = new DOMParser().parseFromString(text, "text/html");
  const advice = page.querySelector(".advice");
  if (!advice) {
    shown.textContent = page.querySelector(".banner.bad li")?.textContent ?? "The adviser cannot be reached. Try again.";
  } else if (shown.isConnected) {
    shown.replaceWith(advice);
    fillIn(advice.querySelector("[data-drawn]"));
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".formation button[data-by]")) nudge(target);
  // On a phone the editor is a screen above the advice.
  if (target.matches(".advice button[data-fields]")) fillIn(target).scrollIntoView({ block: "nearest" });
});

// Before the command screen's own listener, which would take it for an order.
document.addEventListener("submit", (event) => {
  if (event.submitter?.name !== "advise") {
    // Redrawing reuses elements, so old advice could turn up beside another force.
    for (const advice of document.querySelectorAll(".advice")) advice.remove();
    return;
  }
  event.preventDefault();
  event.stopPropagation();
  advise(event.target, event.submitter);
}, { capture: true });
