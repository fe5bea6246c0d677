// Tells the server how an activity went: start, hint and dropout. Its form sends "complete".
import { stopwatch } from "./stopwatch.js";

const form = document.querySelector("form[data-telemetry]");
const elapsed = stopwatch();
let finished = false;

function send(type) {
  const event = new URLSearchParams({
    csrf_token: form.elements.csrf_token.value,
    event_type: type,
    seconds: Math.round(elapsed()),
  });
  navigator.sendBeacon(form.dataset.telemetry, event);
}

send("start");
for (const hint of document.querySelectorAll("details[data-hint]")) {
  hint.addEventListener("toggle", () => send("hint"), { once: true });
}
// On the window, so that it runs after a confirmation has had its chance to cancel.
addEventListener("submit", (event) => {
  if (event.target !== form || event.defaultPrevented) return;
  finished = true;
  form.elements.seconds.value = Math.round(elapsed());
});
addEventListener("pagehide", () => finished || send("dropout"));
