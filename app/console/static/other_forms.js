// Sending one form loads a new page. This keeps what was typed in the page's other forms.
import { stored } from "./storage.js";

const own = `${document.body.dataset.user}/`;
const isTick = (field) => field.type === "radio" || field.type === "checkbox";
// A password that is being shown is a text field.
const NEVER_KEPT = "[type=hidden], [type=file], [type=password], [autocomplete$=password]";
const isEditable = (field) => field.name && field.matches(`select, textarea, input:not(${NEVER_KEPT})`);
const fieldsOf = (form) => [...form.elements].filter(isEditable);
// A quiz keeps its own answers.
const forms = () =>
  [...document.querySelectorAll("form[method=post]:not([data-sitting])")].filter((form) => fieldsOf(form).length);

function keyOf(form) {
  const action = new URL(form.getAttribute("action") ?? "", location).pathname;
  const ids = [...form.querySelectorAll("[type=hidden][name$=_id]")].map((field) => field.value);
  return own + JSON.stringify([action, fieldsOf(form)[0].name, ...ids]);
}

function isChanged(field) {
  if (isTick(field)) return field.checked !== field.defaultChecked;
  if (!field.options) return field.value !== field.defaultValue;
  return field.value !== (field.querySelector("[selected]") ?? field.options[0] ?? field).value;
}

function keep(form) {
  const changed = fieldsOf(form).filter((field) => "unsaved" in form.dataset || isChanged(field));
  if (!changed.length) return;
  const data = new FormData(form);
  const values = Object.fromEntries(changed.map(({ name }) => [name, data.getAll(name)]));
  // Keep the ticket too: the server uses it to detect someone else's change in the meantime.
  stored(() => sessionStorage.setItem(keyOf(form), JSON.stringify({ values, ticket: data.get("form_ticket") })));
}

function restore(form) {
  const kept = JSON.parse(stored(() => sessionStorage.getItem(keyOf(form))));
  if (!kept) return;
  sessionStorage.removeItem(keyOf(form));
  for (const field of fieldsOf(form)) {
    const values = kept.values[field.name];
    if (values && isTick(field)) field.checked = values.includes(field.value);
    else if (values) field.value = values[0];
  }
  form.elements.form_ticket.value = kept.ticket;
  if ("restoreQuietly" in form.dataset) return;
  const notice = { className: "notice warn", textContent: document.body.dataset.notSaved };
  form.prepend(Object.assign(document.createElement("p"), notice));
  form.closest("details")?.setAttribute("open", "");
}

// On the window, so that it runs after a confirmation has had its chance to cancel.
addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if ("signOut" in event.target.dataset) stored(() => sessionStorage.clear());
  else forms().filter((form) => form !== event.target).forEach(keep);
});

forms().forEach(restore);
