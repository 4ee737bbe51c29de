// Links that keep what was typed, and the copy button. All else works without a script.
// What was typed goes after the # of the address, which a browser sends to no server.
const form = document.querySelector("form[method=post]");
const copyButton = document.querySelector("button.copy");
const submit = form?.querySelector("button.primary");
const submitText = submit?.textContent;
const answer = () => document.getElementById("answer");
const boxes = () => [...form.elements].filter((box) => box.name && box.type !== "checkbox");
const shown = () => document.querySelector(`[data-format="${form.elements.format?.value}"] pre`);

let answered; // What the answer on the page is for.
let asking = 0;
let isDraft = false; // Whether this entry of the history has had no answer yet.

function typed() {
  const link = new URLSearchParams();
  for (const box of boxes()) {
    const isUsual = box.type === "radio" && (!box.checked || box.value === "markdown");
    if (box.value && !isUsual) link.set(box.name, box.value);
  }
  return link;
}

// Every format is on the page, so another one needs no new answer.
function question() {
  const link = typed();
  link.delete("format");
  return `${link} ${Boolean(form.elements.enrich?.checked)}`;
}

function remember(isNew) {
  const link = String(typed());
  const address = location.pathname + (link && `#${link}`);
  try {
    history[isNew ? "pushState" : "replaceState"](null, "", address);
  } catch {
    // Safari allows only so many a second. The next key or Render sets it right.
  }
}

// A link to another revision of this agent takes the task along.
function carryTask() {
  for (const link of document.querySelectorAll("a[data-keeps-task]")) link.hash = String(typed());
}

function markIfStale() {
  carryTask();
  answer().classList.toggle("stale", question() !== answered);
}

function showTask() {
  const mark = shown()?.querySelector("mark");
  if (mark) shown().scrollTop = mark.offsetTop - 80;
  return answer().querySelector("[role=alert]") ?? mark;
}

async function ask() {
  const turn = ++asking;
  const asked = question();
  let fresh = document.createElement("div");
  let page;
  answer().ariaBusy = "true";
  submit.textContent = submit.dataset.busy;
  try {
    const body = new URLSearchParams(new FormData(form));
    const address = location.origin + location.pathname;
    const response = await fetch(address, { method: "POST", body });
    page = new DOMParser().parseFromString(await response.text(), "text/html");
    fresh = page.getElementById("answer") ?? refusal(page.querySelector(".empty h1 + p").textContent);
  } catch {
    fresh = refusal("The server did not answer. Try again.");
  }
  if (turn !== asking) return false;
  submit.textContent = submitText;
  answer().replaceWith(fresh);
  if (page) refresh(page);
  const isGood = !fresh.querySelector("[role=alert]");
  answered = isGood ? asked : undefined;
  showTask()?.scrollIntoView({ block: "nearest" });
  return isGood && asked === question();
}

// A label may have moved, so all that the page says of the revision comes with its prompt.
function refresh(page) {
  for (const part of page.querySelectorAll("[data-live]")) {
    document.getElementById(part.id).replaceWith(part);
  }
  // That revision may have other variables. What was typed in a box that stays is kept.
  const others = [...page.querySelectorAll("#task-form .field")];
  const mine = [...form.querySelectorAll(".field")];
  const nameOf = (field) => field.querySelector("textarea").name;
  if (others.length && String(others.map(nameOf)) !== String(mine.map(nameOf))) {
    const kept = new Map(mine.map((field) => [nameOf(field), field]));
    for (const field of mine) field.remove();
    form.querySelector("h2").after(...others.map((field) => kept.get(nameOf(field)) ?? field));
  }
  carryTask();
}

function refusal(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert" });
  const whole = Object.assign(document.createElement("div"), { id: "answer" });
  notice.textContent = text;
  whole.append(notice);
  return whole;
}

// A link never asks for the model: opening one must cost nothing.
function follow() {
  if (location.hash && !location.hash.includes("=")) return; // A place on the page.
  const link = new URLSearchParams(location.hash.slice(1));
  for (const box of boxes()) {
    if (box.type === "radio") box.checked = box.value === (link.get(box.name) ?? "markdown");
    else box.value = link.get(box.name) ?? "";
  }
  if (form.elements.format && !form.elements.format.value) form.elements.format.value = "markdown";
  if (form.elements.enrich) form.elements.enrich.checked = false;
  isDraft = false;
  if (question() !== answered) ask();
  else markIfStale();
}

async function copy() {
  const say = (word) => {
    copyButton.textContent = word;
    setTimeout(() => (copyButton.textContent = "Copy"), 2000);
  };
  // The prompt on show may be of a revision that the label has left.
  if (!(await ask())) return say("Not copied");
  try {
    await navigator.clipboard.writeText(shown().textContent);
    say("Copied");
  } catch {
    // Over plain HTTP, only loopback has a clipboard to write to.
    getSelection().selectAllChildren(shown());
    say(document.execCommand("copy") ? "Copied" : "Selected");
  }
}

function start() {
  // The browser may have put back what was typed, which this page was not rendered for.
  const isUntouched = boxes().every((box) => box.type === "radio" || box.value === box.defaultValue);
  answered = isUntouched && !answer().querySelector("[role=alert]") ? question() : undefined;
  if (location.hash.includes("=")) follow();
  addEventListener("popstate", follow);
  document.addEventListener("input", ({ target }) => {
    const isFormat = target.type === "radio";
    remember(!isDraft && !isFormat);
    isDraft ||= !isFormat;
    markIfStale();
    if (isFormat) showTask();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    isDraft = false;
    await ask();
    remember(false);
  });
  // A jump within the page must not take the task out of the address.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link) return;
    event.preventDefault();
    const place = document.querySelector(link.hash);
    place.scrollIntoView();
    place.focus({ preventScroll: true });
  });
  if (copyButton) copyButton.hidden = false;
  copyButton?.addEventListener("click", copy);
}

if (answer()) {
  start();
} else {
  form?.addEventListener("submit", (event) => {
    event.preventDefault();
    location.assign(`/route#${typed()}`);
  });
}
