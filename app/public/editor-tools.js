// What each toolbar button does to the text.

// Unlike setting the value, this keeps the browser's undo history.
export function insertText(area, text) {
  area.focus();
  if (document.execCommand("insertText", false, text)) return;
  area.setRangeText(text, area.selectionStart, area.selectionEnd, "end");
  area.dispatchEvent(new Event("input", { bubbles: true }));
}

// As a paragraph of its own.
export function insertBlock(area, text) {
  const before = area.value.slice(0, area.selectionStart);
  const after = area.value.slice(area.selectionEnd);
  const gap = (newlines) => "\n".repeat(Math.max(0, 2 - newlines.length));
  insertText(area, (before && gap(/\n*$/.exec(before.slice(-2))[0])) + text + gap(/^\n*/.exec(after)[0]));
}

function replace(area, start, end, text, selected = [text.length, text.length]) {
  area.setSelectionRange(start, end);
  insertText(area, text);
  area.setSelectionRange(start + selected[0], start + selected[1]);
}

// The selection, without the space that a double click takes in.
function selection(area) {
  const text = area.value.slice(area.selectionStart, area.selectionEnd);
  const words = text.trim();
  const start = area.selectionStart + (words ? text.indexOf(words) : 0);
  return { start, end: start + words.length, words };
}

function toggleMark(area, mark, placeholder) {
  const { start, end, words } = selection(area);
  const stars = Math.min(/\**$/.exec(area.value.slice(Math.max(0, start - 3), start))[0].length, /^\**/.exec(area.value.slice(end))[0].length);
  const isMarked = mark.length === 2 ? stars >= 2 : stars % 2 === 1;
  if (isMarked) return replace(area, start - mark.length, end + mark.length, words, [0, words.length]);
  const text = words || placeholder;
  replace(area, start, end, mark + text + mark, [mark.length, mark.length + text.length]);
}

function lineStart(area) {
  return area.selectionStart && area.value.lastIndexOf("\n", area.selectionStart - 1) + 1;
}

function togglePrefix(area, prefix) {
  const start = lineStart(area);
  const found = area.value.indexOf("\n", Math.max(area.selectionStart, area.selectionEnd - 1));
  const end = found < 0 ? area.value.length : found;
  const lines = area.value.slice(start, end).split("\n");
  const isSet = lines.every((line) => line.startsWith(prefix));
  replace(area, start, end, lines.map((line) => (isSet ? line.slice(prefix.length) : prefix + line)).join("\n"));
}

function addLink(area) {
  const { start, end, words } = selection(area);
  const label = `[${words || "words"}](`;
  replace(area, start, end, `${label}https://)`, [label.length, label.length + "https://".length]);
}

function addDateline(area) {
  const start = lineStart(area);
  const gap = start > 1 && area.value[start - 2] !== "\n" ? "\n" : "";
  replace(area, start, start, `${gap}**PLACE** — `, [gap.length + 2, gap.length + 7]);
}

const TOOLS = {
  bold: (area) => toggleMark(area, "**", "bold words"),
  italic: (area) => toggleMark(area, "*", "italic words"),
  heading: (area) => togglePrefix(area, "## "),
  quote: (area) => togglePrefix(area, "> "),
  list: (area) => togglePrefix(area, "- "),
  link: addLink,
  dateline: addDateline,
};

export function applyTool(area, name) {
  TOOLS[name](area);
}
