// The paper: each choice and flag is saved as it is made, and the server's clock is shown.

import { all, one, post } from "./site.js";

const PULSE_MILLISECONDS = 2000;
const clock = one("#clock");
const offline = one("#offline");
const form = one("#paper");
const flag = one("#flag");
const radios = all("[type=radio]");
const number = Number(clock.dataset.number);

let deadline = performance.now() + 1000 * clock.dataset.left;
const queue = `${clock.dataset.paper} unsaved`;
const unsaved = JSON.parse(sessionStorage[queue] ?? "[]");
let busy = false;
let leave = null;
let leaving = false;

function keepQueue() {
  sessionStorage[queue] = JSON.stringify(unsaved);
  form.classList.toggle("unsaved", unsaved.length > 0);
}

function showClock() {
  if (!offline.hidden) return;
  const left = Math.max(Math.round((deadline - performance.now()) / 1000), 0);
  const two = (count) => String(Math.floor(count) % 60).padStart(2, "0");
  clock.textContent = `${Math.floor(left / 3600)}:${two(left / 60)}:${two(left)}`;
  clock.classList.toggle("wrong", left < 300);
}

function show({ left, standings }) {
  deadline = performance.now() + 1000 * left;
  all("#standings button").forEach((button, i) => {
    button.classList.toggle("answered", standings[i].answered);
    button.classList.toggle("flagged", standings[i].flagged);
  });
  if (!number) return;
  for (const radio of radios) radio.checked = radio.dataset.key === standings[number - 1].letter;
  flag.ariaPressed = standings[number - 1].flagged;
}

// A refusal stops the paper. After any other failure it goes on, and the page says what is wrong.
async function explain(error) {
  if (error.status < 500) return { stopped: true };
  const page = new DOMParser().parseFromString((await error.text?.()) ?? "", "text/html");
  const why = page.querySelector(".lead")?.textContent;
  if (why) offline.textContent = `Nothing can be saved just now. ${why} Leave this page open: it will catch up by itself.`;
}

// Changes go one at a time, in order. One that fails waits, through a reload too, to go again.
async function pulse() {
  if (busy) return;
  const [path, change] = unsaved[0] ?? [location.pathname, null];
  busy = true;
  const paper = await post(path, change ?? {}).catch(explain);
  busy = false;
  offline.hidden = Boolean(paper);
  if (!paper) return;
  if (change) unsaved.shift();
  keepQueue();
  if (unsaved.length) return pulse();
  if (paper.stopped) return leaving || location.reload();
  show(paper);
  leave?.click();
  leave = null;
}

function save(change) {
  unsaved.push([location.pathname, change]);
  keepQueue();
  pulse();
}

// Flag and Clear stay on the page. Leaving it waits for what is not saved yet, and for the server.
form.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (button === flag) {
    flag.ariaPressed = flag.ariaPressed !== "true";
    save({ flagged: flag.ariaPressed });
  } else if (button.id === "clear") {
    for (const radio of radios) radio.checked = false;
    save({ clear: "" });
  } else if (unsaved.length || !offline.hidden) leave = button;
  else return void (leaving = true);
  event.preventDefault();
});
addEventListener("beforeunload", (event) => {
  if (unsaved.length && !offline.hidden) event.preventDefault();
});

for (const radio of radios) {
  radio.addEventListener("change", () => save({ typed: radio.value }));
  if (radio.checked && !radio.defaultChecked) save({ typed: radio.value }); // It beat this script.
}

// Strikes are pencil marks, which only this browser keeps.
for (const strike of all(".strike")) {
  const key = `${clock.dataset.paper} ${number} ${strike.dataset.key}`;
  strike.ariaPressed = key in localStorage;
  strike.addEventListener("click", () => {
    if (key in localStorage) localStorage.removeItem(key);
    else localStorage[key] = "struck";
    strike.ariaPressed = key in localStorage;
  });
}

setInterval(pulse, PULSE_MILLISECONDS);
if (unsaved.length) pulse();
setInterval(showClock, 250);
one("#unscripted").remove();
