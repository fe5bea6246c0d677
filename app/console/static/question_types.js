// Each type of new question has its own page. What was typed goes along, into fields of the same name.
import { stored } from "./storage.js";

const KEY = `${document.body.dataset.user}/new-question`;
const CARRIED = "textarea, [name=skill_id], [name=points], [name=tags]";

export const isChangingType = () => stored(() => KEY in sessionStorage);

export function carryBetweenTypes(form) {
  const fields = [...form.querySelectorAll(CARRIED)];
  document.querySelector("[data-types]")?.addEventListener("click", ({ target }) => {
    const typed = fields.filter((field) => field.value !== field.defaultValue);
    const values = Object.fromEntries(typed.map((field) => [field.name, field.value]));
    if (target.href) stored(() => sessionStorage.setItem(KEY, JSON.stringify({ address: target.href, values })));
  });

  const { address, values } = JSON.parse(stored(() => sessionStorage.getItem(KEY))) ?? {};
  stored(() => sessionStorage.removeItem(KEY));
  if (address !== location.href) return;
  for (const field of fields.filter(({ name }) => name in values)) {
    field.value = values[field.name];
    field.closest("details")?.setAttribute("open", "");
  }
}
