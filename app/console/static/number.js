// Shows under a numeric field how the server will read it. No number is parsed here.

const PAUSE_MS = 400;

function follow(box) {
  const field = box.querySelector("input:not([type=hidden])");
  const seen = box.querySelector("input[type=hidden]");
  const output = box.querySelector("output");
  let asked = "";
  let timer;

  async function show() {
    const typed = field.value.trim();
    if (typed === asked) return;
    asked = typed;
    output.value = "";
    if (!typed) return;
    const reading = await readingOf(box.dataset.numberReading, typed);
    if (typed !== asked) return; // A newer request has been sent.
    if (reading) [output.value, seen.value] = [reading, typed];
    else asked = null;
  }

  field.addEventListener("input", () => {
    output.value = "";
    asked = null;
    clearTimeout(timer);
    timer = setTimeout(show, PAUSE_MS);
  });
  field.addEventListener("blur", show);
  addEventListener("storage", show); // Another tab of the quiz may have changed the answer.
  show();
}

// Null when offline or signed out. The server then asks about an unclear number on submission.
async function readingOf(address, typed) {
  const url = new URL(address, location.href);
  url.searchParams.set("typed", typed);
  try {
    return (await (await fetch(url, { redirect: "manual" })).json()).reading;
  } catch {
    return null;
  }
}

document.querySelectorAll("[data-number-reading]").forEach(follow);
