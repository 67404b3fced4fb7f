// The formation editor: dragging units and upgrades, its + and − buttons, its odds, and its adviser.

const ODDS_PAUSE_MS = 250;
const DRAG_HINT = "Drag units from one column to another: the lower you take hold, the more you move.";

/** With the same number the adviser expects the same enemy, so that one formation's odds can be set beside another's. */
const seed = crypto.getRandomValues(new Uint32Array(1))[0];
/** For each editor, the fields that its odds are for. */
const weighed = new WeakMap();
let weighing;

const unitsOf = (column) => column.querySelector("input[type=number]");
const columnsOf = (formation) => [...formation.querySelectorAll(".column:not(.absent)")];
const dragHint = (formation) => (columnsOf(formation).length > 1 ? DRAG_HINT : "");
const changed = (field) => field.dispatchEvent(new Event("input", { bubbles: true }));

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
  changed(input);
}

/** Returns the editor that it filled in. */
function fillIn(button) {
  const fields = Object.entries(JSON.parse(button.dataset.fields)).map(([name, value]) => Object.assign(button.form.elements[name], { value }));
  changed(fields[0]);
  return fields[0].closest(".formation");
}

/** What a press takes hold of: its label, and what dropping it on a column does. */
function grasp({ target, y }) {
  const upgrade = target.closest(".reserve strong")?.parentElement.dataset.upgrade;
  if (upgrade) return [target.textContent, (column) => placeUpgrade(column, upgrade)];
  if (!target.matches(".stack")) return [];
  const [source, { bottom, height }] = [unitsOf(target.parentElement), target.getBoundingClientRect()];
  const filled = (height * parseFloat(target.style.getPropertyValue("--share"))) / 100;
  // A column cannot be left empty.
  const units = Math.min(Math.max(Math.round(source.valueAsNumber * (1 - (bottom - y) / filled)), 1), source.valueAsNumber - 1);
  const drop = (column) => {
    source.valueAsNumber -= units;
    unitsOf(column).value = (unitsOf(column).valueAsNumber || 0) + units;
    changed(source);
  };
  return units > 0 ? [units === 1 ? "1 unit" : `${units} units`, drop] : [];
}

/** If every copy is placed already, the column that gives one up takes what this one had. */
function placeUpgrade(column, upgrade) {
  const [formation, select] = [column.closest(".formation"), column.querySelector("select")];
  const copies = Number([...formation.querySelectorAll(".reserve li")].find((each) => each.dataset.upgrade === upgrade).dataset.copies);
  const holders = [...formation.querySelectorAll("select")].filter((each) => each.value === upgrade);
  if (holders.length >= copies && !holders.includes(select)) holders[0].value = select.value;
  select.value = upgrade;
  changed(select);
}

function drag(press) {
  const [label, drop] = press.button === 0 ? grasp(press) : [];
  if (!label) return;
  press.preventDefault();
  const columns = columnsOf(press.target.closest(".formation"));
  const carried = document.body.appendChild(Object.assign(document.createElement("div"), { className: "carried", textContent: label }));
  const under = ({ x, y }) => columns.find((column) => column.contains(document.elementFromPoint(x, y)));
  const follow = (event) => {
    Object.assign(carried.style, { left: `${event.x}px`, top: `${event.y}px` });
    for (const column of columns) column.classList.toggle("aimed", column === under(event));
  };
  const dragging = new AbortController();
  const release = (event) => {
    dragging.abort();
    carried.remove();
    for (const column of columns) column.classList.remove("aimed");
    if (event.type === "pointerup" && under(event)) drop(under(event));
  };
  follow(press);
  addEventListener("pointermove", follow, { signal: dragging.signal });
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, release, { signal: dragging.signal });
}

/** The search runs on the server, so the page stays free meanwhile. Returns the page that answers. */
async function ask(form, key) {
  const body = new URLSearchParams(new FormData(form));
  const draft = document.getElementById("orders");
  for (const [name, value] of Object.entries({ advise: key, seed, ...(draft && { orders: draft.value }) })) body.set(name, value);
  const text = await fetch(form.getAttribute("action"), { method: "POST", body }).then((response) => response.text(), () => "");
  return new DOMParser().parseFromString(text, "text/html");
}

async function advise(form, button) {
  const place = button.closest(".adviser").querySelector(".answer");
  const shown = Object.assign(document.createElement("p"), { className: "advice", textContent: "Thinking…" });
  place.querySelector(".advice")?.remove();
  place.append(shown);
  const page = await ask(form, button.value);
  const advice = page.querySelector(".advice");
  if (!advice) {
    shown.textContent = page.querySelector(".banner.bad li")?.textContent ?? "The adviser cannot be reached. Try again.";
  } else if (shown.isConnected) {
    shown.replaceWith(advice);
    fillIn(advice.querySelector("[data-drawn]"));
  }
}

const fieldsOf = (form) => String(new URLSearchParams([...new FormData(form)].filter(([name]) => /^(w\d|enemy-)/.test(name))));

async function weigh(formation) {
  const [fields, odds] = [fieldsOf(formation.form), formation.querySelector(".odds")];
  const page = await ask(formation.form, formation.dataset.key);
  if (!formation.isConnected || weighed.get(formation) !== fields) return;
  const [figures, enemy] = [page.querySelector("[data-odds]")?.dataset.odds, page.querySelector(".advice > p")?.textContent];
  odds.textContent = figures ?? "No odds for this formation.";
  if (enemy) formation.querySelector(".asides").textContent = `${enemy} ${dragHint(formation)}`;
}

/** Brings each editor that is in view up to its fields. Odds that no longer hold go at once. */
function refresh() {
  const open = [...document.querySelectorAll(".slip .formation")].filter((formation) => !formation.closest("details:not([open])"));
  for (const formation of open) {
    const units = columnsOf(formation).map((column) => unitsOf(column).valueAsNumber || 0);
    // An even split stands at half height.
    const most = Math.max(...units, (2 * units.reduce((sum, each) => sum + each)) / units.length, 1);
    for (const [at, column] of columnsOf(formation).entries()) column.querySelector(".stack").style.setProperty("--share", `${(100 * units[at]) / most}%`);
    if (weighed.get(formation) === fieldsOf(formation.form)) continue;
    weighed.delete(formation);
    formation.querySelector(".asides").textContent = dragHint(formation);
    formation.querySelector(".odds").textContent = formation.dataset.units && navigator.onLine ? "Working out the odds…" : "";
  }
  clearTimeout(weighing);
  weighing = setTimeout(() => {
    for (const formation of open.filter((each) => each.isConnected && each.dataset.units && !weighed.has(each) && navigator.onLine)) {
      weighed.set(formation, fieldsOf(formation.form));
      weigh(formation);
    }
  }, ODDS_PAUSE_MS);
}

document.addEventListener("pointerdown", drag);
for (const name of ["input", "toggle", "galaxy:moved"]) document.addEventListener(name, () => requestAnimationFrame(refresh), { capture: true });
refresh();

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
