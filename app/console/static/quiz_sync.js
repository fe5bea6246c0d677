// Keeps a quiz's answers the same here and on the server. student/autosave.py answers it.
import { HeldAnswers } from "./held.js";
import { isFlag, questions } from "./quiz_questions.js";
import { serverNow, setClock } from "./server_clock.js";

export const form = document.querySelector("form[data-sitting]");
// There is none until the attempt has started.
let address = form.dataset.save;

export const held = new HeldAnswers(form.dataset.key);
// Why the server did not take a held answer, by question id. It is sent again once it changes.
export const problems = new Map();
// The server's last word on the attempt.
export let state = JSON.parse(form.dataset.state);
const loadedAt = Date.parse(state.server_time);
// When each answer on the page was given, by question id.
const shownAt = new Map(Object.entries(state.answered_at).map(([id, at]) => [id, Date.parse(at)]));

// Its message is the name of the notice to show.
export class Trouble extends Error {}

export const timeLeft = () => (state.deadline ? Date.parse(state.deadline) - serverNow() : Infinity);
export const isTimeUp = () => !state.result && timeLeft() <= 0;
export const unsent = () => (state.result ? [] : questions.filter(({ id }) => held.has(id) && !problems.has(id)));
// Those that were answered on another device since this page showed them.
export const outdated = () =>
  questions.filter(({ id }) => id in state.answered_at && !held.has(id) && Date.parse(state.answered_at[id]) !== shownAt.get(id));

// A flag goes with the answer that is shown, and keeps its age, so that it replaces no newer one.
export function hold(question, isOnlyFlag) {
  const afterShown = (shownAt.get(question.id) ?? loadedAt) + 1;
  const at = isOnlyFlag ? afterShown : Math.max(serverNow(), afterShown);
  held.set(question.id, { at, number: question.number, fields: question.read(), text: question.text });
  shownAt.set(question.id, at);
  problems.delete(question.id);
}

export function showHeld(id) {
  questions.find((question) => question.id === id)?.fill(held.get(id).fields);
  shownAt.set(id, held.get(id).at);
  problems.delete(id);
}

// Sends what is held, if anything, and takes in what the server knows.
export async function exchange(signal) {
  if (!address) {
    if (!unsent().length) return ask(form.dataset.start, signal);
    await ask(form.dataset.start, signal, ownFields("sitting_id", "edition"));
    ({ address } = state);
  }
  if (unsent().length) await send(signal);
  else if (!outdated().length) await ask(address, signal);
  if (outdated().length) await fetchAnswers(signal);
}

// For a page that is going away. The answers stay held, since no reply will come.
export function sendWithoutWaiting() {
  if (address && unsent().length) navigator.sendBeacon(address, toSave());
}

async function send(signal) {
  const sent = new Map(unsent().map(({ id }) => [id, held.get(id)]));
  await ask(address, signal, toSave());
  for (const [id, answer] of sent) {
    if (held.get(id) !== answer) continue; // It was changed meanwhile.
    if (state.saved.includes(id)) held.delete(id);
    else if (id in state.problems) problems.set(id, state.problems[id]);
  }
}

async function fetchAnswers(signal) {
  await ask(`${address}?fields`, signal);
  for (const question of outdated()) {
    question.fill(state.fields);
    shownAt.set(question.id, Date.parse(state.answered_at[question.id]));
  }
}

function toSave() {
  const body = ownFields();
  for (const question of unsent()) {
    body.append("question", question.id);
    body.set(`answered_at/${question.id}`, new Date(held.get(question.id).at).toISOString());
    for (const [name, values] of Object.entries(question.read())) values.forEach((value) => body.append(name, value));
  }
  return body;
}

function ownFields(...names) {
  return new URLSearchParams(["csrf_token", ...names].map((name) => [name, form.elements[name].value]));
}

async function ask(url, signal, body) {
  const response = await fetch(url, { method: body ? "POST" : "GET", body, signal, redirect: "manual" });
  // The way to the sign-in page, or a session that is not the one in which this page was opened.
  if (response.type === "opaqueredirect" || [400, 403, 404].includes(response.status)) throw new Trouble("signedOut");
  const reply = await response.json();
  if (reply.refusal) throw new Trouble("refused", { cause: reply.refusal });
  if (reply.reload) throw new Trouble("reload");
  if (!reply.server_time) throw new Error(`Unexpected reply: ${response.status}`);
  state = reply;
  setClock(state.server_time);
  held.dropArrived(state.answered_at);
}

const [navigation] = performance.getEntriesByType("navigation");
setClock(state.server_time, navigation ? performance.now() - navigation.responseStart : 0);
held.dropArrived(state.answered_at);
// On a slow network a student can answer before this script has loaded, when nothing listens yet.
const givenEarly = questions.map((question) => [question, question.readChanged()]);
[...held.keys()].forEach(showHeld);
for (const [question, fields] of givenEarly) {
  const names = Object.keys(fields);
  if (!names.length) continue;
  question.fill({ ...question.read(), ...fields });
  hold(question, names.every(isFlag));
}
