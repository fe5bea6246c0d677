// Tells the server how an activity went: start, hint and dropout. Its form sends "complete".
//
// A page that is going away cannot tell whether it is being reloaded or closed, so it always
// sends "dropout". If it then comes back in this tab, its "start" replaces that event.
import { stopwatch } from "./stopwatch.js";
import { stored } from "./storage.js";

const form = document.querySelector("form[data-telemetry]");
const earlier = cameFromThisPage() ? JSON.parse(stored(() => sessionStorage.getItem(form.dataset.telemetry))) : null;
const visit = crypto.getRandomValues(new Uint32Array(3)).join("-");
const onThisPage = stopwatch();
const seconds = () => Math.round((earlier?.seconds ?? 0) + onThisPage());
let finished = false;

function cameFromThisPage() {
  const [navigation] = performance.getEntriesByType("navigation");
  const referrer = document.referrer && new URL(document.referrer);
  return navigation?.type === "reload" || referrer.pathname === location.pathname;
}

function send(type, aboutVisit) {
  const event = new URLSearchParams({
    csrf_token: form.elements.csrf_token.value,
    event_type: type,
    seconds: seconds(),
  });
  if (aboutVisit) event.set("visit", aboutVisit);
  navigator.sendBeacon(form.dataset.telemetry, event);
}

send("start", earlier?.visit);
for (const hint of document.querySelectorAll("details[data-hint]")) {
  hint.addEventListener("toggle", () => send("hint"), { once: true });
}
// On the window, so that it runs after a confirmation has had its chance to cancel.
addEventListener("submit", (event) => {
  if (event.target !== form || event.defaultPrevented) return;
  finished = true;
  form.elements.seconds.value = seconds();
});
addEventListener("pagehide", () => {
  if (!finished) send("dropout", visit);
  stored(() => sessionStorage.setItem(form.dataset.telemetry, JSON.stringify({ visit, seconds: seconds() })));
});
