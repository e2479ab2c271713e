// In the static site: install the service worker, keep it awake, and show how far it has got.

const one = (selector) => document.querySelector(selector);
const root = new URL("..", import.meta.url).href;
const workers = navigator.serviceWorker;
const AWAKE_MILLISECONDS = 5000;
const STEPS = { download: "Downloading, once only", start: "Starting" };
const UNSUPPORTED = isSecureContext
  ? "This browser will not run or store srmdrill here, so only the course can be read. Open this " +
    "address in a current Chrome, Safari, Edge or Firefox, outside private browsing and other apps."
  : "Quizzes need an address that begins with https. Here only the course can be read.";

const isHome = location.pathname.replace(/index\.html$/, "") === new URL(root).pathname;
let isWaiting = Boolean(one("main[data-ahead], #starting"));
let isLeaving = false;
let held = null;

function showProblem(problem) {
  one("#waiting").hidden = true;
  Object.assign(one("#problem"), { textContent: problem, hidden: false });
}

function hear({ step, done, ready, problem }) {
  if (problem) return showProblem(problem);
  one("#problem").hidden = true;
  if (step) {
    one("#waiting span").textContent = STEPS[step];
    one("#waiting progress").value = done;
  }
  one("#waiting").hidden = !step;
  if (ready && isWaiting && workers.controller) catchUp();
}

// This page was rendered ahead, and Python can now give it with the learner's progress.
async function catchUp() {
  isWaiting = false;
  if (isLeaving) return;
  if (one("#starting")) return held ? release() : location.reload();
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  if (!document.activeElement.matches("main input")) one("main").replaceWith(page.querySelector("main"));
  release();
}

// What is pressed too early is held, and pressed again as soon as it can work.
function hold(event, control) {
  event.preventDefault();
  held?.removeAttribute("aria-busy");
  (held = control).setAttribute("aria-busy", "true");
  if (!one("#problem").hidden) one("#problem").scrollIntoView();
}

function release() {
  const controls = [...document.querySelectorAll("a, button")];
  const control = held?.isConnected ? held : controls.find((each) => each.textContent === held?.textContent);
  held?.removeAttribute("aria-busy");
  held = null;
  control?.click();
}

addEventListener("submit", (event) => {
  const isEarly = !workers?.controller || (isHome && event.target.closest("main[data-ahead]"));
  if (isEarly) hold(event, event.submitter ?? event.target.querySelector("button"));
});

addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]");
  if (!link?.href.startsWith(root) || event.defaultPrevented) return;
  const isOnHost = link.pathname.endsWith("/") || link.href === `${root}licences.txt`;
  if (!workers?.controller && !isOnHost) return hold(event, link);
  if (!link.hasAttribute("download")) return;
  // Browsers take such a link straight to the host, which knows nothing of it.
  event.preventDefault();
  const response = await fetch(link.href);
  if (!response.ok) return location.assign(link.href);
  const download = link.download || link.pathname.split("/").at(-1);
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(await response.blob()), download }).click();
});
addEventListener("beforeunload", () => {
  isLeaving = true;
  setTimeout(() => (isLeaving = false), 1000); // A download does not leave after all.
});

async function connect() {
  const wasControlled = Boolean(workers.controller);
  const wake = async () => document.hidden || (await workers.ready).active.postMessage("awake");
  new BroadcastChannel(root).onmessage = ({ data }) => hear(data);
  workers.addEventListener("controllerchange", () => {
    if (wasControlled) return isLeaving || location.reload(); // An update has taken over.
    if (held && !(isHome && held.form)) release();
    wake();
  });
  document.addEventListener("visibilitychange", wake);
  setInterval(wake, AWAKE_MILLISECONDS);
  wake();
  // Python waits with its next step until this page is on the screen.
  addEventListener("load", () => requestAnimationFrame(() => workers.controller?.postMessage("shown")));
  if (wasControlled) return isHome && (await workers.ready).update().catch(() => {});
  hear({ step: "download", done: 0 });
  const { installing } = await workers.register(`${root}sw.js`, { type: "module" });
  installing?.addEventListener("statechange", () => {
    if (installing.state === "redundant" && one("#problem").hidden) showProblem(UNSUPPORTED);
  });
}

// Some browsers put the question to the learner, so it waits until there is work to keep.
async function askToPersist() {
  if (await navigator.storage.persisted()) return void (one("#unpromised").hidden = true);
  if (!one(".tools") || sessionStorage.askedToPersist) return;
  sessionStorage.askedToPersist = true;
  await navigator.storage.persist();
}

addEventListener("beforeinstallprompt", (event) => {
  Object.assign(one("#install"), { hidden: false, onclick: () => event.prompt() });
});
one("#on-iphone").hidden = navigator.standalone !== false;

connect().catch(() => showProblem(UNSUPPORTED));
askToPersist().catch(() => {});
