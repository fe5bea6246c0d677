// The questions of a quiz's form: reading and filling their fields, and timing each.
import { stopwatch } from "./stopwatch.js";

const isTick = (field) => field.type === "radio" || field.type === "checkbox";
const isGiven = (field) => (isTick(field) ? field.checked : field.value.trim());
export const isFlag = (name) => name.startsWith("flagged/");
// Marks an `input` event that no person caused.
const FILLED = "filled";

function differsFromPage(field) {
  if (isTick(field)) return field.checked !== field.defaultChecked;
  if (field.options) return field.value !== (field.querySelector("[selected]") ?? field.options[0]).value;
  return field.value !== field.defaultValue;
}

class Question {
  constructor(element, index) {
    this.element = element;
    this.id = element.dataset.answer;
    this.number = index + 1;
    this.fields = [...element.querySelectorAll("[name*='/']")];
    this.inputs = this.fields.filter((field) => field.name.startsWith("answer/"));
  }

  // Each part of a question has a name of its own, and every part needs an answer.
  get isAnswered() {
    const given = new Set(this.inputs.filter(isGiven).map((field) => field.name));
    return this.inputs.every((field) => given.has(field.name));
  }

  get isBegun() {
    return this.inputs.some(isGiven);
  }

  get isFlagged() {
    return this.element.querySelector("[name^='flagged/']").checked;
  }

  // What was typed, for the student to copy if it never arrives.
  get text() {
    return this.inputs.filter((field) => field.type.startsWith("text") && isGiven(field)).map((field) => field.value).join("; ");
  }

  // A list of values for each name. No database takes a NUL, which can come with pasted text.
  read() {
    const values = {};
    for (const field of this.fields) {
      if (!isTick(field) || field.checked) (values[field.name] ??= []).push(field.value.replaceAll("\0", ""));
    }
    return values;
  }

  // Like `read`, for only the fields that differ from the page as the server sent it.
  readChanged() {
    const values = this.read();
    return Object.fromEntries(this.fields.filter(differsFromPage).map(({ name }) => [name, values[name] ?? []]));
  }

  fill(values) {
    for (const field of this.fields) {
      const given = values[field.name] ?? [];
      if (isTick(field)) field.checked = given.includes(field.value);
      else if (field.type === "hidden") field.value = given[0] ?? field.value;
      else if (field.value.trim() !== (given[0] ?? "").trim()) {
        field.value = given[0] ?? "";
        field.dispatchEvent(new CustomEvent("input", { bubbles: true, detail: FILLED }));
      }
    }
  }
}

export const questions = [...document.querySelectorAll("[data-answer]")].map((...found) => new Question(...found));

// A student reads a question before answering it, so the time since the last key or click
// counts towards the question that is used next.
const elapsed = stopwatch();
let counted = 0;
function addTime({ element }) {
  const seconds = element.querySelector("[data-seconds]");
  const now = elapsed();
  seconds.value = (Number(seconds.value) + now - counted).toFixed(3);
  counted = now;
}

export function onAnswer(listener) {
  for (const question of questions) {
    question.element.addEventListener("focusin", () => addTime(question));
    question.element.addEventListener("input", (event) => {
      if (event.detail === FILLED) return;
      addTime(question);
      const { type, name } = event.target;
      listener(question, { isTyped: type.startsWith("text"), isFlag: isFlag(name) });
    });
  }
}
