// Listens for news, then fetches this page again and swaps in each `data-live` part whose value has changed.

const alerts = document.getElementById("alerts");
const title = document.title;
let mark = alerts.dataset.mark;
let stream = null;

async function refresh(latest) {
  const address = new URL(location);
  address.searchParams.delete("fresh");
  // A refused form is shown at the address that it was posted to.
  address.pathname = address.pathname.replace(/\/(answer|end-day)$/, "").replace(/\/(declare|messages)$/, "/diplomacy");
  const response = await fetch(address).catch(() => null);
  if (!response?.ok || response.redirected) return;
  // A mark is a sign of the latest notice, then a count of messages. Only a notice means that the game has changed.
  const hasGameChanged = latest.split("-")[0] !== mark.split("-")[0];
  mark = latest;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const replacement = fresh.getElementById(part.id);
    if (!replacement || replacement.dataset.live === part.dataset.live) continue;
    part.dataset.live = replacement.dataset.live;
    part.replaceChildren(...replacement.childNodes);
  }
  document.title = alerts.dataset.live ? `(!) ${title}` : title;
  document.dispatchEvent(new CustomEvent("galaxy:news", { detail: { hasGameChanged } }));
}

// A browser allows few connections to one site, so a hidden tab gives its own up.
function listen() {
  stream?.close();
  stream = document.hidden ? null : new EventSource(alerts.dataset.stream);
  stream?.addEventListener("message", ({ data }) => data !== mark && refresh(data));
  // A browser gives up for good on an error page, such as a proxy's while the server restarts.
  stream?.addEventListener("error", ({ target }) => target.readyState === EventSource.CLOSED && setTimeout(listen, 5000));
}

document.addEventListener("visibilitychange", listen);
listen();
