// Subscribes this browser to pushes, and sends the subscription as an ordinary form.

const panel = document.getElementById("push");
const state = document.getElementById("push-state");
const form = panel.querySelector(":scope > form");
const button = form.querySelector("button");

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
  form.submit();
}

if (!isSecureContext) {
  state.textContent = "Pushes need the site to be served over https.";
} else if ("serviceWorker" in navigator && "PushManager" in window) {
  state.textContent = "";
  button.hidden = false;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    state.textContent = "Asking the browser…";
    subscribe().catch((error) => (state.textContent = `That did not work: ${error.message}.`));
  });
} else {
  state.textContent = "This browser cannot take pushes from here.";
}
