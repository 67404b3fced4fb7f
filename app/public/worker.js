// Shows pushes, and renews a subscription that the browser changes. It keeps no page, so nothing secret stays on the device.

const NOTICES = "/account/notices";
// Where this and push.js keep the device's endpoint, since a browser need not say which subscription it dropped.
const [STORE, ENDPOINT] = ["push", "/endpoint"];

function show({ title, body, path }) {
  return self.registration.showNotification(title, { body, tag: path, renotify: true, data: path, icon: "/assets/icon-192.png" });
}

// The site's name for a device, as in push.js.
async function keyOf(endpoint) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(`device\0${endpoint}`));
  return [...new Uint8Array(digest, 0, 20)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

// The notices page as text, since a worker has no DOM; after sending its form, if there are fields.
async function notices(fields) {
  const response = await fetch(NOTICES, fields && { method: "POST", body: new URLSearchParams(fields) });
  if (!response.ok) throw new Error(`The site answered ${response.status}.`);
  return response.text();
}

// Returns false if pushes have stopped and the person may not know it.
async function renew({ oldSubscription }) {
  const store = await caches.open(STORE);
  const old = (await (await store.match(ENDPOINT))?.text()) ?? oldSubscription?.endpoint;
  const page = await notices();
  const applicationServerKey = /data-key="([^"]+)"/.exec(page)?.[1];
  // Whoever signed out meant them to stop.
  if (!applicationServerKey) return true;
  // A device that was removed, or was added by another account, must not add itself.
  const device = old && (await keyOf(old));
  if (!device || !page.includes(device)) return false;

  const csrf = /name="csrf" value="([^"]+)"/.exec(page)[1];
  const subscription = await self.registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey }).catch(() => null);
  // The old one goes first, or an account at its limit of devices would be refused.
  if (subscription?.endpoint !== old) await notices({ csrf, do: "forget", device });
  if (!subscription) return false;
  const { endpoint, keys } = subscription.toJSON();
  await store.put(ENDPOINT, new Response(endpoint));
  await notices({ csrf, do: "push", endpoint, ...keys });
  return true;
}

async function renewOrTell(event) {
  if ((await renew(event).catch(() => false)) || Notification.permission !== "granted") return;
  await show({ title: "Pushes to this device have stopped", body: "Open your notices to turn them on again.", path: `${NOTICES}#push` });
}

self.addEventListener("push", (event) => event.waitUntil(show(event.data.json())));
self.addEventListener("pushsubscriptionchange", (event) => event.waitUntil(renewOrTell(event)));

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(self.clients.openWindow(event.notification.data));
});
