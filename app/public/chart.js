// Pans and zooms the star chart, by finger, mouse or keyboard, and keeps the open thing in sight.

const svg = document.querySelector(".star-chart > svg");

/** In pixels to a unit of the chart. Below `legible`, names are too small to read. */
const SCALE = { least: 0.15, legible: 0.8, opening: 1.25, most: 3 };
const ZOOM_STEP = 1.4;
const KEY_PIXELS = 60;
/** A press that moves less than this is a tap. */
const DRAG_PIXELS = 8;
const MARGIN_PIXELS = 48;
const storageKey = `chart ${document.getElementById("orders-form")?.getAttribute("action")}`;

/** The point of the chart that is in the middle, and its scale. */
let camera;

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

function show(next) {
  const [{ width, height }, all] = [svg.getBoundingClientRect(), svg.getBBox()];
  const scale = clamp(next.scale, SCALE.least, SCALE.most);
  camera = { x: clamp(next.x, all.x, all.x + all.width), y: clamp(next.y, all.y, all.y + all.height), scale };
  svg.setAttribute("viewBox", [camera.x - width / scale / 2, camera.y - height / scale / 2, width / scale, height / scale].join(" "));
}

function framing({ x, y, width, height }) {
  const window = svg.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2, scale: Math.min(window.width / width, window.height / height, SCALE.opening) };
}

const pan = (right, down) => show({ ...camera, x: camera.x - right / camera.scale, y: camera.y - down / camera.scale });

/** The point of the window at `x` and `y` stays where it is. */
function zoom(factor, { x, y }) {
  const { left, top, width, height } = svg.getBoundingClientRect();
  const scale = clamp(camera.scale * factor, SCALE.least, SCALE.most);
  const shift = 1 / camera.scale - 1 / scale;
  show({ x: camera.x + (x - left - width / 2) * shift, y: camera.y + (y - top - height / 2) * shift, scale });
}

function followPointers() {
  const pointers = new Map();
  let [start, isDragging] = [null, false];
  svg.addEventListener("pointerdown", ({ pointerId, x, y, button }) => {
    if (button !== 0) return;
    pointers.set(pointerId, { x, y });
    [start, isDragging] = [{ x, y }, pointers.size > 1];
  });
  addEventListener("pointermove", ({ pointerId, x, y }) => {
    const last = pointers.get(pointerId);
    isDragging ||= Boolean(last) && Math.hypot(x - start.x, y - start.y) > DRAG_PIXELS;
    if (!last || !isDragging) return;
    pointers.set(pointerId, { x, y });
    const [, other] = [...pointers].find(([id]) => id !== pointerId) ?? [];
    if (!other) return pan(x - last.x, y - last.y);
    zoom(Math.hypot(x - other.x, y - other.y) / Math.max(Math.hypot(last.x - other.x, last.y - other.y), 1), other);
  });
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, ({ pointerId }) => pointers.delete(pointerId));
  svg.addEventListener("click", (event) => isDragging && event.detail > 0 && event.preventDefault());
  svg.addEventListener("dragstart", (event) => event.preventDefault());
  // A touchpad's pinch arrives as a wheel with Ctrl. A plain wheel is left to scroll the page.
  svg.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(ZOOM_STEP ** -clamp(event.deltaY / 50, -1, 1), event);
  }, { passive: false });
}

function followKeysAndButtons() {
  const arrows = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
  svg.addEventListener("keydown", (event) => {
    if (!arrows[event.key]) return;
    event.preventDefault();
    pan(...arrows[event.key].map((sign) => sign * KEY_PIXELS));
  });
  svg.parentElement.addEventListener("click", ({ target }) => {
    const by = target.dataset.zoom;
    if (by) show(by === "all" ? framing(svg.getBBox()) : { ...camera, scale: camera.scale * ZOOM_STEP ** (by === "in" ? 1 : -1) });
  });
}

/** On a phone the open card covers the foot of the chart. */
function revealPicked() {
  const picked = svg.querySelector(".picked")?.getBoundingClientRect();
  if (!picked) return;
  const [{ left, right, top, bottom }, drawer] = [svg.getBoundingClientRect(), document.getElementById("drawer")?.getBoundingClientRect()];
  const floor = drawer && drawer.left < right && drawer.top > top + 2 * MARGIN_PIXELS ? Math.min(bottom, drawer.top) : bottom;
  const [x, y] = [picked.x + picked.width / 2, picked.y + picked.height / 2];
  const shift = [clamp(x, left + MARGIN_PIXELS, right - MARGIN_PIXELS) - x, clamp(y, top + MARGIN_PIXELS, floor - MARGIN_PIXELS) - y];
  if (shift.some(Boolean)) pan(...shift);
}

/** A commit loads the page again, and the chart should not jump. */
function open() {
  const home = framing(svg.viewBox.baseVal);
  const top = svg.viewBox.baseVal.y;
  // A large empire opens on its oldest worlds, at a size that can be read.
  const legible = { x: home.x, y: Math.min(home.y, top / 2 + svg.getBoundingClientRect().height / SCALE.legible / 2), scale: SCALE.legible };
  const opening = home.scale < SCALE.legible ? legible : home;
  const isReturn = new URLSearchParams(location.search).has("fresh");
  try {
    show((isReturn && JSON.parse(sessionStorage.getItem(storageKey))) || opening);
    addEventListener("pagehide", () => sessionStorage.setItem(storageKey, JSON.stringify(camera)));
  } catch {
    show(opening);
  }
}

/** The engine in the page sets the chart's attributes afresh as it wakes. */
export const showAgain = () => svg?.isConnected && show(camera);

if (svg) {
  open();
  followPointers();
  followKeysAndButtons();
  revealPicked();
  new ResizeObserver(showAgain).observe(svg);
  document.addEventListener("galaxy:moved", () => requestAnimationFrame(revealPicked));
}
