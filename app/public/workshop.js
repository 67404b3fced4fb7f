// The workshop's editors: line numbers and colours under a plain text box, and links from a problem to its line.

/** @type {typeof import("./luau.js")} */
const { colouredLines } = await import(`./luau.js${new URL(import.meta.url).search}`);

const form = /** @type {HTMLFormElement} */ (document.querySelector("form.workshop"));
const places = /** @type {HTMLAnchorElement[]} */ ([...form.querySelectorAll("a[data-line]")]);
let isSent = false;

/** @type {(text: string) => HTMLLIElement[]} */
const plainLines = (text) => text.split("\n").map((line) => Object.assign(document.createElement("li"), { textContent: line }));

/** @type {(box: HTMLTextAreaElement, line: number) => void} */
function goTo(box, line) {
  const lines = box.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  box.setSelectionRange(start, start);
  box.scrollTop = (line - 5) * parseFloat(getComputedStyle(box).lineHeight);
}

/** @type {(box: HTMLTextAreaElement) => void} */
function equip(box) {
  const frame = Object.assign(document.createElement("div"), { className: "layers" });
  const under = Object.assign(document.createElement("ol"), { className: "code", ariaHidden: "true" });
  box.replaceWith(frame);
  frame.append(under, box);
  Object.assign(box, { spellcheck: false, autocapitalize: "off", wrap: "off" });
  box.setAttribute("autocorrect", "off");

  const own = places.filter((link) => link.hash === `#${box.id}`);
  const follow = () => under.scrollTo(box.scrollLeft, box.scrollTop);
  const draw = () => {
    under.replaceChildren(...(box.closest("[data-luau]") ? colouredLines : plainLines)(box.value));
    follow();
  };
  draw();
  own.forEach((link) => under.children[Number(link.dataset.line) - 1]?.classList.add("faulty"));
  box.addEventListener("input", draw);
  box.addEventListener("scroll", follow);

  // Each button loads the page again, so the box keeps its place.
  const key = `${location.pathname} ${box.id}`;
  box.scrollTop = Number(sessionStorage.getItem(key));
  form.addEventListener("submit", () => sessionStorage.setItem(key, String(box.scrollTop)));
  if (own[0]) goTo(box, Number(own[0].dataset.line));
  for (const link of own) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      box.focus();
      goTo(box, Number(link.dataset.line));
    });
  }
}

const boxes = /** @type {HTMLTextAreaElement[]} */ ([...form.querySelectorAll(".code-editor textarea")]);
boxes.forEach(equip);

// Enter in a field presses the button beside it, and not the form's first.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
  event.preventDefault();
  event.target.closest(".with-button")?.querySelector("button")?.click();
});

form.addEventListener("submit", () => (isSent = true));
addEventListener("beforeunload", (event) => {
  if (!isSent && boxes.some((box) => box.value !== box.defaultValue)) event.preventDefault();
});
