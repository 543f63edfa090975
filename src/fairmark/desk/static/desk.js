// Keys, saving as you go, and moving on without a reload. The server draws every page.
"use strict";

const TYPING_PAUSE = 800; // milliseconds, after which a comment is saved
const $ = (selector) => document.querySelector(selector);
const encoded = (form, button) => new URLSearchParams(new FormData(form, button));

// Keys and clicks take turns, so a key pressed just after Enter acts on the next student.
// A step that fails drops those behind it.
let steps = Promise.resolve();
let [queued, failures] = [0, 0];
let saved = ""; // the marking form as the server last had it
let pause;
let pictures; // the next students', held so that the browser keeps them ready

function inTurn(step) {
  const before = failures;
  queued += 1;
  document.documentElement.ariaBusy = "true";
  steps = steps
    .then(() => failures === before && step())
    .catch((error) => {
      failures += 1;
      warn(error.message);
    })
    .then(() => (document.documentElement.ariaBusy = String(--queued > 0)));
}

function warn(message) {
  const alert = $("dialog[open] [role=alert]") ?? $("#alert");
  alert.firstElementChild.textContent = message;
  alert.hidden = !message;
}

async function request(address, body) {
  const response = await fetch(address, body && { method: "POST", body }).catch(() => {
    throw new Error("The desk does not answer, so nothing was saved. Is it still running?");
  });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (response.ok) return { page, address: response.url };
  const problem = (page.querySelector("#problem") ?? page.body).textContent;
  throw Object.assign(new Error(problem), { isConflict: response.status === 409 });
}

async function go(address, body) {
  const next = await request(address, body);
  if (next.address !== location.href) history.pushState(null, "", next.address);
  document.title = next.page.title;
  document.body.replaceWith(next.page.body);
  scrollTo(0, 0);
  arrive();
}

function arrive() {
  saved = choices();
  ($("[autofocus]") ?? $("[data-start]")).focus({ preventScroll: true });
  $("[autofocus]")?.select();
  const { ahead } = $("main").dataset;
  if (ahead) setTimeout(() => drawAhead(ahead).catch(() => {}), 100); // after this page is drawn
  const focus = $(".pane #focus");
  if (focus) $(".pane").scrollTop = focus.offsetTop + focus.offsetHeight * (focus.dataset.down ?? 0) - 24;
}

async function drawAhead(address) {
  if (address !== $("main").dataset.ahead) return; // the marker has moved on
  const addresses = await (await fetch(address)).json();
  pictures = addresses.map((src) => Object.assign(new Image(), { src }));
  await Promise.all(pictures.map((picture) => picture.decode()));
}

function choices() {
  if (!$("#mark")) return "";
  const fields = encoded($("#mark"));
  for (const name of ["version", "twin", "together"]) fields.delete(name);
  return String(fields);
}

async function save(evenIfUnchanged) {
  const [form, sent] = [$("#mark"), choices()];
  if (sent === saved && !evenIfUnchanged) return;
  try {
    const { page } = await request(form.action, encoded(form));
    const together = form.together?.checked;
    for (const part of page.querySelectorAll("[data-live]")) {
      document.getElementById(part.id)?.replaceWith(part);
    }
    const box = form.querySelector("[name=together]");
    if (box && together !== undefined) box.checked = together;
    saved = sent;
    warn("");
  } catch (error) {
    $("#saved").textContent = "Not saved";
    // The page stays stale until it is reloaded, or the marker's next key would overwrite unseen.
    if (error.isConflict) error.message += " Nothing was saved. Reload to see how it stands.";
    else if (form.reason?.value === "" && !isField(document.activeElement)) form.reason.focus();
    throw error;
  }
}

async function reload() {
  const comment = $("#mark")?.comment.value.trim();
  await go(location.href);
  if (comment && comment !== $("#mark")?.comment.value) warn(`Your comment was: ${comment}`);
}

// Full marks, no marks and items that earn marks are three ways to start, so one ends the others.
function reconcile(changed) {
  const { full, points } = $("#mark");
  const scoring = [...document.querySelectorAll("[name=item]")].filter((i) => +i.dataset.points);
  const earning = scoring.filter((item) => item.dataset.points > 0);
  if (changed.id === "zero") {
    for (const box of [full, ...scoring]) box.checked = false;
    points.value = "0";
  } else if (changed === full && full.checked) {
    for (const item of scoring) item.checked = false;
    points.value = "";
  } else if (changed === points && points.value.trim() && !/^\s*[-−+]/.test(points.value)) {
    full.checked = false;
  } else if (changed.checked && scoring.includes(changed)) {
    if (points.value === "0") points.value = "";
    full.checked = !points.value && !earning.some((item) => item.checked);
  }
}

function openDialog(button) {
  const dialog = document.getElementById(button.dataset.opens);
  const first = dialog.querySelector("[data-first]");
  dialog.showModal();
  if (button.id === "reuse") first.value = $("#mark").comment.value.replace(/\s+/g, " ");
  first?.focus();
}

async function submit(form, button) {
  if (form.id === "mark") return save(true);
  await save();
  form = document.getElementById(form.id) ?? form; // a save replaces the undo form
  await go(form.action, encoded(form, form.contains(button) ? button : null));
}

async function press(control) {
  if (control.matches("a")) return save().then(() => go(control.href));
  if (control.dataset.opens) return openDialog(control);
  if (control.type === "submit") return control.disabled || submit(control.form, control);
  if (control.type !== "checkbox" && control.id !== "zero") return control.focus(), control.select();
  control.checked = !control.checked;
  reconcile(control);
  await save();
}

const isField = (element) => element.matches("textarea, input:not([type=checkbox])");
const controlFor = (key) => $(`[data-key="${CSS.escape(key.length > 1 ? key : key.toLowerCase())}"]`);
const leaveField = () => $("[data-start]").focus({ preventScroll: true });

// A key that had to wait may find that the key before it opened a field, and is then typing.
function act(key) {
  const field = document.activeElement;
  if (!isField(field)) return controlFor(key) && press(controlFor(key));
  if (key === "Escape" || (key === "Enter" && !field.matches("textarea"))) leaveField();
  else if (key === "Backspace") document.execCommand("delete");
  else if (!key.startsWith("Arrow")) document.execCommand("insertText", false, key === "Enter" ? "\n" : key);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const held = event.ctrlKey || event.metaKey || event.altKey;
  if (event.isComposing || $("dialog[open]")) return;
  if (isField(target)) {
    const ends = key === "Enter" && target.form?.id === "mark" && (held || target.matches("input"));
    if (!ends && key !== "Escape") return;
    event.preventDefault();
    leaveField();
  } else if (key === "Escape" && !$("#alert").hidden) {
    inTurn(reload);
  } else if (!held && !(key === "Enter" && target.matches("a, button, summary"))) {
    const mayBeTyping = queued && /^(.|Enter|Escape|Backspace)$/.test(key);
    if (!controlFor(key) && !mayBeTyping) return;
    event.preventDefault();
    if (!event.repeat) inTurn(() => act(key));
  }
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("a[href]:not([download], [target]), #zero, [data-opens]");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (event.detail) leaveField(); // after the mouse, Enter means Next and not this again
  inTurn(() => ("discard" in control.dataset ? reload() : press(control)));
});

document.addEventListener("submit", (event) => {
  if (event.target.method === "dialog") return;
  event.preventDefault();
  inTurn(() => submit(event.target, event.submitter));
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.id !== "mark") return;
  reconcile(target);
  inTurn(save);
});

document.addEventListener("input", ({ target }) => {
  if (target.name === "comment") {
    clearTimeout(pause);
    pause = setTimeout(() => inTurn(save), TYPING_PAUSE);
  } else if (target.id === "find") {
    for (const row of $("[data-findable]").rows) {
      row.hidden = !row.textContent.toLowerCase().includes(target.value.toLowerCase());
    }
  }
});

addEventListener("popstate", () => inTurn(() => save().then(() => go(location.href))));
addEventListener("beforeunload", (event) => choices() !== saved && event.preventDefault());
arrive();
