// Subscribes this browser to pushes, and sends the subscription as an ordinary form.

// Where this and worker.js keep the device's endpoint, since a browser need not say which subscription it dropped.
const [STORE, ENDPOINT] = ["push", "/endpoint"];

const panel = document.getElementById("push");
const state = document.getElementById("push-state");
const form = panel.querySelector(":scope > form");
const button = form.querySelector("button");

// The site's name for a device, as in worker.js.
async function keyOf(endpoint) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(`device\0${endpoint}`));
  return [...new Uint8Array(digest, 0, 20)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

const isListed = (device) => panel.querySelector(`[name="device"][value="${device}"]`) !== null;

// Notes the endpoint for the worker, and removes the device's earlier one, which can receive nothing now.
async function adopt(endpoint) {
  const store = await caches.open(STORE);
  const old = await (await store.match(ENDPOINT))?.text();
  await store.put(ENDPOINT, new Response(endpoint));
  if (!old || old === endpoint) return;
  const body = new URLSearchParams({ csrf: form.elements.csrf.value, do: "forget", device: await keyOf(old) });
  await fetch(form.getAttribute("action"), { method: "POST", body });
}

// The browser keeps its subscription when the site drops the device, as on signing out, and the reverse. It takes both.
async function showState() {
  const registration = await navigator.serviceWorker.getRegistration();
  const subscription = await registration?.pushManager.getSubscription().catch(() => null);
  const isOn = Boolean(subscription) && Notification.permission === "granted" && isListed(await keyOf(subscription.endpoint));
  state.textContent = isOn ? "Pushes are on for this device, until you sign out here." : "Pushes are off for this device.";
  button.hidden = isOn;
  if (isOn) await adopt(subscription.endpoint).catch(() => {});
}

async function subscribe() {
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error("notifications are blocked for this site; allow them in the browser’s settings");
  }
  await navigator.serviceWorker.register("/assets/worker.js", { scope: "/" });
  const { pushManager } = await navigator.serviceWorker.ready;
  // One that was made under another key, before the site was set up afresh, would block a new one.
  const options = { userVisibleOnly: true, applicationServerKey: panel.dataset.key };
  const subscription = await pushManager.subscribe(options).catch(async (error) => {
    if (!(await (await pushManager.getSubscription())?.unsubscribe())) throw error;
    return pushManager.subscribe(options);
  });
  const { endpoint, keys } = subscription.toJSON();
  for (const [name, value] of Object.entries({ endpoint, ...keys })) form.elements[name].value = value;
  // Without storage, pushes still work.
  await adopt(endpoint).catch(() => {});
  form.submit();
}

if (!isSecureContext) {
  state.textContent = "Pushes need the site to be served over https.";
} else if ("serviceWorker" in navigator && "PushManager" in window) {
  state.textContent = "";
  showState().catch(() => (button.hidden = false));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    state.textContent = "Asking the browser…";
    subscribe().catch((error) => (state.textContent = `That did not work: ${error.message}.`));
  });
} else {
  state.textContent = "This browser cannot take pushes from here.";
}
