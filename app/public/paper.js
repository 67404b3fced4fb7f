// The Paper tab restyles itself as the host chooses. Nothing is kept until the form is saved.

const [name, look, colour, hasColour] = ["name", "look", "colour", "own_colour"].map((id) => document.getElementById(id));
const sheet = document.getElementById("accent") ?? Object.assign(document.createElement("link"), { rel: "stylesheet" });

function preview() {
  document.documentElement.dataset.look = look.value;
  document.getElementById("sample-name").textContent = name.value;
  const address = `/assets/accent-${colour.value.slice(1)}.css`;
  if (!hasColour.checked) return sheet.remove();
  if (sheet.getAttribute("href") !== address) sheet.href = address;
  if (!sheet.isConnected) document.head.append(sheet);
}

colour.addEventListener("input", () => (hasColour.checked = true));
look.form.addEventListener("input", preview);
preview();
