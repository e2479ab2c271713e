// Keys and guards, drafts of answers, the calculator and the tables.

import "./keypad.js";

export const one = (selector) => document.querySelector(selector);
export const all = (selector) => [...document.querySelectorAll(selector)];

export async function post(address, fields) {
  const body = new URLSearchParams(fields);
  // A service worker has the request at once, and Firefox would send a keepalive one past it.
  const keepalive = !navigator.serviceWorker?.controller;
  const response = await fetch(address, { method: "POST", body, keepalive });
  if (!response.ok) throw response;
  return response.json();
}

const UNREACHABLE = one("#waiting")
  ? "That did not work, and may not have been saved. Reload the page to see why."
  : "The server does not answer. Is srmdrill serve running?";
const unreachable = () => ({ problem: UNREACHABLE });
const radios = all("[type=radio]:enabled");
const typed = one("#typed");

function focusAtEnd(box, preventScroll = false) {
  box.focus({ preventScroll });
  box.setSelectionRange(box.value.length, box.value.length);
}

// Letters go on into the text box last used, wherever the focus strays, until Esc or a choice.
let typingIn = null;
addEventListener("focusin", ({ target }) => {
  if (target.matches("#typed, #sum")) typingIn = target;
});

// An arrow never chooses. It scrolls, or moves among the choices for someone who came by Tab.
let tabbed = false;
addEventListener("pointerdown", () => (tabbed = false));
for (const radio of radios) {
  radio.addEventListener("click", () => (typingIn = null));
  radio.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (tabbed) radios.at((radios.indexOf(radio) + step) % radios.length).focus();
    else if (/Up|Down/.test(event.key)) scrollBy(0, 40 * step);
  });
}

// A key presses whatever names it in data-key. What cannot be undone only takes the focus, for Enter.
addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Tab") tabbed = true;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Escape") {
    typingIn = null;
    return target.blur();
  }
  const enter = key === "Enter";
  if (enter && event.repeat) return event.preventDefault();
  if (target.matches("input:not([type=radio], [type=checkbox]), select")) return;
  if (enter && target.matches("a, button, summary")) return;
  if (typingIn && (/^\S$/.test(key) || key === "Backspace")) return focusAtEnd(typingIn);
  const wanted = enter ? "Enter" : (event.shiftKey ? "Shift+" : "") + key.toUpperCase();
  const control = all("[data-key]").find((each) => each.dataset.key === wanted);
  if (!control) return;
  event.preventDefault();
  if (event.repeat) return;
  tabbed = false;
  if (control.matches("[type=radio], [data-final]")) control.focus();
  if (!control.matches("[data-final]")) control.click();
});

// The second half of a double click or tap must not press whatever the next page has in that place.
const DOUBLE_TAP_MILLISECONDS = 700;
const FINGER_PIXELS = 40;
const lastTap = JSON.parse(sessionStorage.tap ?? "{}");
let clicked = false;
let touching = false;
addEventListener("pointerdown", (event) => (touching = event.pointerType === "touch"));
function ignoreStray(event) {
  if (!event.detail) return; // It came from the keyboard.
  const tap = { time: Date.now(), x: event.clientX, y: event.clientY };
  const isNear = Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < FINGER_PIXELS;
  const isSecond = touching ? isNear && tap.time - lastTap.time < DOUBLE_TAP_MILLISECONDS : event.detail > 1;
  clicked ||= !isSecond;
  if (clicked) return void (sessionStorage.tap = JSON.stringify(tap));
  event.preventDefault();
  event.stopPropagation();
}
addEventListener("click", ignoreStray, { capture: true });

// Back shows how things stand now.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// Whatever is too wide for the window scrolls. It says so, and is a stop for the Tab key.
function markOverflow(scope) {
  for (const each of scope.querySelectorAll(".formula, .items, .scrolls, .figure, pre, dd")) {
    const cue = Object.assign(document.createElement("p"), { className: "more", ariaHidden: true });
    cue.textContent = "Scroll sideways for more →";
    const update = () => {
      const isWide = each.scrollWidth > each.clientWidth + 1;
      each.classList.toggle("cut", each.scrollLeft + each.clientWidth + 1 < each.scrollWidth);
      if (isWide) each.tabIndex = 0;
      if (isWide && each.matches(".scrolls, .figure, pre")) each.after(cue);
      else cue.remove();
    };
    each.addEventListener("scroll", update);
    new ResizeObserver(update).observe(each);
  }
}
markOverflow(document);

// In a quiz, what is typed or chosen outlasts a reload. The server carries it across a hint.
const answer = one("#answer");
if (answer) {
  const field = answer.elements.typed;
  const keep = () => (sessionStorage[answer.dataset.draft] = field.value);
  field.value ||= sessionStorage[answer.dataset.draft] ?? "";
  answer.addEventListener("input", keep);
  keep();
}

if (typed) {
  const read = async () => {
    const text = typed.value;
    const reply = text.trim() ? await post(typed.dataset.reading, { typed: text }).catch(unreachable) : {};
    const said = reply.value ? `Read as ${reply.value}` : reply.problem ?? reply.command ?? "";
    if (text === typed.value) one("#reading").textContent = said;
    return reply.value;
  };
  let waiting;
  typed.addEventListener("input", () => {
    clearTimeout(waiting);
    waiting = setTimeout(read, 150);
  });

  // A member's button adds it to what is typed, or takes it out. Text that cannot be read stays.
  const members = all("[data-member]").map((each) => each.dataset.member).filter(Boolean);
  const toggle = async (pressed) => {
    const reading = await read();
    const listed = reading?.split(", ") ?? [];
    const kept = members.filter((each) => listed.includes(each) !== (each === pressed));
    if (!pressed) typed.value = "none";
    else if (reading || !typed.value.trim()) typed.value = kept.join(", ");
    else typed.value += ` ${pressed}`;
    typed.dispatchEvent(new Event("input", { bubbles: true }));
  };
  let toggled = Promise.resolve();
  for (const button of all("[data-member]")) {
    button.addEventListener("click", () => {
      focusAtEnd(typed);
      toggled = toggled.then(() => toggle(button.dataset.member));
    });
  }
  focusAtEnd(typed, true);
  typingIn = typed;
  if (!one("[role=alert]")) read();
}

// In a quiz, bring the latest verdict, hint or stage into view, and the solution below it.
if (one("#answer, [name=next], .tutor")) {
  const news = all("[data-news]").at(-1) ?? one(".onward");
  if (news?.getBoundingClientRect().top > innerHeight * (answer ? 0.6 : 0.4)) news.scrollIntoView();
}

const tools = one(".tools");
if (tools) {
  const calculator = one("#calculator");
  const sum = one("#sum");
  const [openKey, sumKey, typingKey] = ["calculator", "sum", "typing"].map((each) => `${tools.dataset.sitting} ${each}`);
  const panelOf = (tab) => document.getElementById(tab.getAttribute("aria-controls"));
  const show = (tab, open) => {
    tab.ariaExpanded = open;
    panelOf(tab).hidden = !open;
    if (!tab.dataset.source) sessionStorage[openKey] = open;
  };

  // The server keeps the sums. The tab keeps whether the calculator is open and in use, and its box.
  show(one("[aria-controls=calculator]"), sessionStorage[openKey] === "true");
  sum.value = sessionStorage[sumKey] ?? "";
  if (sessionStorage[typingKey] === "true") typingIn ??= sum;
  addEventListener("pagehide", () => (sessionStorage[typingKey] = typingIn === sum));
  sum.addEventListener("input", () => (sessionStorage[sumKey] = sum.value));
  const calculate = async (text) => {
    const { value, problem } = await post(calculator.action, { sum: text }).catch(unreachable);
    one("#refusal").textContent = problem ? `${text}: ${problem}` : "";
    if (problem) sessionStorage[sumKey] = sum.value ||= text;
    else one("[role=log]").prepend(Object.assign(document.createElement("p"), { textContent: `${text} = ${value}` }));
  };
  let calculated = Promise.resolve();
  calculator.addEventListener("submit", (event) => {
    event.preventDefault();
    const text = sum.value;
    sessionStorage[sumKey] = sum.value = "";
    sum.focus();
    calculated = calculated.then(() => calculate(text));
  });

  // The calculator opens beside a table, but one table at a time is enough.
  for (const tab of all(".tools [aria-controls]")) {
    tab.addEventListener("click", async () => {
      const [panel, { source }] = [panelOf(tab), tab.dataset];
      const open = panel.hidden;
      if (source) for (const each of all("[data-source]")) show(each, false);
      show(tab, open);
      if (!open && !source) typingIn = typed;
      if (!open) return;
      if (source) panel.innerHTML = await fetch(source).then((page) => page.text(), () => UNREACHABLE);
      markOverflow(panel);
      const start = panel.querySelector("#sum, .scrolls") ?? panel;
      start.tabIndex = 0;
      start.focus();
    });
  }
}
