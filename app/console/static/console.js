// On every page. Pages work without it; see also other_forms.js, quiz.js, watch.js and activity.js.
import { stored } from "./storage.js";

// The server shows and reads times in the browser's own zone.
const zone = `time_zone=${encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone)}`;
const keepZone = (attributes) => (document.cookie = `${zone}; path=/; max-age=31536000; ${attributes}`);
keepZone("samesite=lax");
// In a frame of an LMS, only a partitioned cookie is kept.
if (!document.cookie.includes(zone)) keepZone("samesite=none; secure; partitioned");

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) {
    event.preventDefault();
  } else if ("signOut" in event.target.dataset) {
    // Remove this user's unsent answers, so that the next one cannot read them. Others' stay.
    const isOwn = (key) => key.startsWith(`${document.body.dataset.user}/`);
    stored(() => Object.keys(localStorage).filter(isOwn).forEach((key) => localStorage.removeItem(key)));
  }
});

for (const button of document.querySelectorAll("[data-show-password]")) {
  const field = document.getElementById(button.getAttribute("aria-controls"));
  const show = (isShown) => {
    field.type = isShown ? "text" : "password";
    button.setAttribute("aria-pressed", isShown);
  };
  button.hidden = false;
  button.addEventListener("click", () => show(field.type === "password"));
  // A browser remembers what is sent from a text field, and offers it to the next person.
  field.form.addEventListener("submit", () => show(false), { capture: true });
}

// On a phone the menu and the tabs scroll sideways.
for (const link of document.querySelectorAll("nav [aria-current]")) {
  const bar = link.parentElement;
  bar.scrollLeft = link.offsetLeft - (bar.clientWidth - link.clientWidth) / 2;
}
