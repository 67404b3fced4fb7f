// Loads the engine and wakes the page's islands. A file, not an inline script, so the site needs no nonce.

const version = new URL(import.meta.url).search;
const app = await import(`/assets/app.js${version}`);
await app.default({ module_or_path: `/assets/app.wasm${version}` });
app.hydrate();
for (const island of document.querySelectorAll("leptos-island")) {
  await app[island.dataset.component](island);
  island.dataset.awake = "yes";
}
