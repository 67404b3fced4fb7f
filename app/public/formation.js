// The formation editor's + and − buttons. Where every unit must be placed, they move one between columns.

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

document.addEventListener("click", ({ target }) => {
  if (target.matches(".formation button[data-by]")) nudge(target);
});
