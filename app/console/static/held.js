// The answers that this device holds until the server has them, by question id.
// Each is { at, number, fields, text }, where `at` is by the server's clock. They are also in
// localStorage, for a reload or another tab. If that is full or forbidden, memory has to do.
import { stored } from "./storage.js";

export class HeldAnswers extends Map {
  constructor(key) {
    super();
    this.prefix = `${key}/`;
    stored(() => Object.keys(localStorage).forEach((name) => this.take(name, localStorage.getItem(name))));
  }

  // Takes an item of localStorage. Returns the question's id, if it is one of this attempt's.
  take(name, value) {
    if (!name?.startsWith(this.prefix) || !value) return null;
    const id = name.slice(this.prefix.length);
    super.set(id, JSON.parse(value));
    return id;
  }

  set(id, answer) {
    stored(() => localStorage.setItem(this.prefix + id, JSON.stringify(answer)));
    return super.set(id, answer);
  }

  delete(id) {
    const isOwn = () => JSON.parse(localStorage.getItem(this.prefix + id))?.at <= this.get(id).at;
    stored(() => isOwn() && localStorage.removeItem(this.prefix + id));
    return super.delete(id);
  }

  // Drops each answer that the server has, or has a later one for.
  dropArrived(answeredAt) {
    for (const [id, { at }] of this) if (Date.parse(answeredAt[id]) >= at) this.delete(id);
  }
}
