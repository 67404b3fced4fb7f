// Colours Luau. By itself, it colours the lines of a script's public page.

const WORDS = "and break continue do else elseif end false for function if in local nil not or repeat return then true until while";
const PARTS = new RegExp(
  [
    String.raw`(?<comment>--\[(?<level>=*)\[[^]*?(?:\]\k<level>\]|$)|--.*)`,
    String.raw`(?<text>\[(?<depth>=*)\[[^]*?(?:\]\k<depth>\]|$)|(?<mark>["'\x60])(?:\\[^]|(?!\k<mark>)[^\\\n])*\k<mark>?)`,
    String.raw`(?<word>\b(?:${WORDS.replaceAll(" ", "|")})\b)`,
    String.raw`(?<api>\bgame\.\w+)`,
    String.raw`(?<number>\b\d[\w.]*)`,
  ].join("|"),
  "g",
);

/**
 * One item for each line.
 * @param {string} source
 * @returns {HTMLLIElement[]}
 */
export function colouredLines(source) {
  let line = document.createElement("li");
  const lines = [line];
  /** @type {(text: string, kind?: string) => void} */
  const add = (text, kind) => {
    text.split("\n").forEach((piece, at) => {
      if (at > 0) lines.push((line = document.createElement("li")));
      line.append(kind ? Object.assign(document.createElement("span"), { className: kind, textContent: piece }) : piece);
    });
  };
  let done = 0;
  for (const found of source.matchAll(PARTS)) {
    add(source.slice(done, found.index));
    add(found[0], ["comment", "text", "word", "api", "number"].find((kind) => found.groups?.[kind]));
    done = found.index + found[0].length;
  }
  add(source.slice(done));
  return lines;
}

const listing = [...document.querySelectorAll(".listing > li")];
colouredLines(listing.map((line) => line.textContent).join("\n")).forEach((line, at) => {
  listing[at]?.replaceChildren(...line.childNodes);
});
