// Keeps a quiz's answers across a reload and between tabs, and times each question.
import { stopwatch } from "./stopwatch.js";

const form = document.querySelector("form[data-keep]");
const questions = [...form.querySelectorAll("[data-question]")];
const fieldsOf = (element) => [...element.querySelectorAll("[name*='/']")];
const isTick = (field) => field.type === "radio" || field.type === "checkbox";
const isGiven = (field) => field.type !== "hidden" && (isTick(field) ? field.checked : field.value.trim());
const isBegun = (question) => fieldsOf(question).some(isGiven);
const saved = () => JSON.parse(localStorage.getItem(form.dataset.keep)) ?? {};

// Each part of a question has a name of its own, and every part needs an answer.
function isAnswered(question) {
  const fields = fieldsOf(question).filter((field) => field.type !== "hidden");
  const given = new Set(fields.filter(isGiven).map((field) => field.name));
  return fields.every((field) => given.has(field.name));
}

function restore() {
  const answers = saved();
  for (const field of fieldsOf(form)) {
    const values = answers[field.name];
    if (values && isTick(field)) field.checked = values.includes(field.value);
    else if (values) field.value = values[0];
  }
  showProgress();
}

// One question at a time, because another tab may have saved answers to the others.
function save(question) {
  const data = new FormData(form);
  const answers = saved();
  for (const { name } of fieldsOf(question)) answers[name] = data.getAll(name);
  localStorage.setItem(form.dataset.keep, JSON.stringify(answers));
}

function showProgress() {
  const answered = questions.filter(isAnswered);
  form.querySelector("[data-answered]").textContent = answered.length;
  if (answered.length < questions.length) form.dataset.confirm = form.dataset.unfinished;
  else delete form.dataset.confirm;
}

// A student reads a question before answering it, so the time since the last key or click
// counts towards the question that is used next.
const elapsed = stopwatch();
let counted = 0;
function time(event) {
  const seconds = event.target.closest("[data-question]")?.querySelector("[data-seconds]");
  if (!seconds) return;
  const now = elapsed();
  seconds.value = (Number(seconds.value) + now - counted).toFixed(3);
  counted = now;
}

form.addEventListener("focusin", time);
form.addEventListener("input", (event) => {
  time(event);
  showProgress();
  save(event.target.closest("[data-question]"));
});
// Enter in a text box would hand in the whole quiz.
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
});

addEventListener("storage", restore);

restore();
// The server may have sent answers back with the page.
questions.filter(isBegun).forEach(save);
