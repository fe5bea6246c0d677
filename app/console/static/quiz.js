// Keeps a quiz's answers across a reload, and times each question.
import { stopwatch } from "./stopwatch.js";

const form = document.querySelector("form[data-keep]");
const questions = [...form.querySelectorAll("[data-question]")];
const fields = [...form.elements].filter((field) => field.name?.includes("/"));
const isTick = (field) => field.type === "radio" || field.type === "checkbox";

function restore() {
  const saved = JSON.parse(localStorage.getItem(form.dataset.keep));
  for (const field of saved ? fields : []) {
    const values = saved[field.name];
    if (isTick(field)) field.checked = values?.includes(field.value) ?? false;
    else if (values) field.value = values[0];
  }
}

function save() {
  const data = new FormData(form);
  const saved = Object.fromEntries(fields.map(({ name }) => [name, data.getAll(name)]));
  localStorage.setItem(form.dataset.keep, JSON.stringify(saved));
}

function showProgress() {
  const isGiven = (field) => (isTick(field) ? field.checked : field.value.trim());
  const answered = questions.filter((question) =>
    [...question.querySelectorAll("input:not([type=hidden]), select, textarea")].some(isGiven),
  );
  form.querySelector("[data-answered]").textContent = answered.length;
  if (answered.length < questions.length) form.dataset.confirm = form.dataset.unfinished;
  else delete form.dataset.confirm;
}

// Reading comes before touching, so the time since the last touch belongs to the question
// that is touched next.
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
  save();
});
// Enter in a text box would hand in the whole quiz.
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
});

restore();
showProgress();
