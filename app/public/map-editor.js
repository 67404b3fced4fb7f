// Lets the referee tap a region's points on the map. Without this script they are typed.

const form = document.querySelector("[data-region-form]");
const points = form.querySelector("[name=outline]");
const svg = document.querySelector(".game-map svg");
const sketch = document.createElementNS(svg.namespaceURI, "path");
/** A tap this near another region's corner, in pixels, takes that corner. */
const SNAP = 12;

const pairs = (text) => (text.match(/\d+\D+\d+/g) ?? []).map((pair) => pair.match(/\d+/g).map(Number));
const corners = [...svg.querySelectorAll("polygon")].flatMap((polygon) => pairs(polygon.getAttribute("points")));

function button(label, onclick) {
  return Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent: label, onclick });
}

function redraw() {
  const all = pairs(points.value);
  sketch.setAttribute("d", all.length ? `M${all.join("L")}z` : "");
}

function setPoints(all) {
  points.value = all.join(" ");
  redraw();
}

function setDrawing(isOn) {
  svg.classList.toggle("drawing", isOn);
  toggle.textContent = isOn ? "Stop drawing" : "Draw on the map";
}

const toggle = button("", () => setDrawing(!svg.classList.contains("drawing")));
const tools = Object.assign(document.createElement("p"), { className: "actions" });
tools.append(toggle, button("Take back a point", () => setPoints(pairs(points.value).slice(0, -1))), button("Clear the points", () => setPoints([])));
svg.parentElement.after(tools);

svg.addEventListener("click", (event) => {
  if (!svg.classList.contains("drawing")) return;
  event.preventDefault();
  const toMap = svg.getScreenCTM().inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toMap);
  const near = corners.find((corner) => Math.hypot(corner[0] - x, corner[1] - y) < SNAP * toMap.a);
  setPoints([...pairs(points.value), near ?? [x, y].map((number) => Math.max(0, Math.round(number)))]);
});

sketch.classList.add("sketch");
svg.append(sketch);
points.addEventListener("input", redraw);
// On a picture, or a map that is still empty, a tap is for the next region.
setDrawing(!form.querySelector("[name=record]").value && (svg.classList.contains("pictured") || !corners.length));
redraw();
