// The service worker is the site's server. Every tab's requests take turns with its one Python.

import { Failure, Pack } from "./packs.js";
import { Python, startPyodide } from "./python.js";
import { Store } from "./store.js";

const root = registration.scope;
const rootPath = new URL(root).pathname;
const store = new Store(`srmdrill ${rootPath}`);
const channel = new BroadcastChannel(root);
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const escaped = (text) => text.replace(/[&<>"']/g, (each) => `&#${each.charCodeAt()};`);
const messageOf = (error) =>
  error instanceof Failure ? error.message : `srmdrill stopped (${String(error).slice(-200)}). What was saved is safe. Reload to start it again.`;

let site, packs;

export function serve(description) {
  site = description;
  packs = Object.fromEntries(Object.entries(site.packs).map(([name, each]) => [name, new Pack(root, each)]));
  addEventListener("install", (event) => event.waitUntil(install()));
  addEventListener("activate", (event) => event.waitUntil(activate()));
  addEventListener("fetch", (event) => {
    if (event.request.url.startsWith(root)) event.respondWith(respond(event).catch(failed));
  });
  // A page that is in view says so every few seconds, which keeps the browser from stopping Python.
  addEventListener("message", (event) => {
    if (event.data === "shown") loadingUntil = 0;
    event.waitUntil(clients.claim().then(() => (announce(state), start())).catch(() => {}));
  });
}

// What the pages are told: {step, done} while there is a wait, then {ready} or {problem}.

let state = {};
function announce(news) {
  channel.postMessage((state = news));
}

function showDownload() {
  const total = (field) => Object.values(packs).reduce((sum, pack) => sum + pack[field], 0);
  announce({ step: "download", done: Math.min(total("received") / total("size"), 1) });
}

// Installing. An update that may not take over yet fails, and the browser tries it again later.

async function install() {
  if (registration.active) {
    await requireQuietMoment();
    await Promise.all(Object.values(packs).map((pack) => pack.install()));
    await requireWebAssembly();
    await requireQuietMoment();
    return skipWaiting();
  }
  try {
    await Promise.all(Object.values(packs).map((pack) => pack.install(showDownload)));
    await requireWebAssembly();
  } catch (error) {
    announce({ problem: messageOf(error) });
    throw error;
  }
}

async function requireQuietMoment() {
  const tabs = await clients.matchAll({ includeUncontrolled: true });
  const inView = tabs.filter((tab) => tab.visibilityState === "visible" && tab.url.startsWith(root));
  const isAtWork = inView.some((tab) => pathOf(tab.url) && !site.pages[pathOf(tab.url)]);
  if (isAtWork || Date.now() / 1000 < (await store.holdUntil())) throw new Failure("The update waits.");
}

async function requireWebAssembly() {
  const wasm = await (await packs.python.file("pyodide.asm.wasm")).arrayBuffer();
  if (!globalThis.WebAssembly?.validate(wasm)) {
    throw new Failure("This browser cannot run srmdrill's WebAssembly. Update it, or allow that for this site.");
  }
}

async function activate() {
  const current = Object.values(packs).map((pack) => pack.address);
  for (const name of await caches.keys()) {
    if (name.startsWith(`${root}packs/`) && !current.includes(name)) await caches.delete(name);
  }
  await clients.claim();
}

// Starting Python. It holds this thread, so between its steps it lets a page finish loading.

const PAGE_MILLISECONDS = 2000;
const IDLE_MILLISECONDS = 400;
let starting = null;
let lastAsked = 0;
let loadingUntil = 0;

async function quiet(milliseconds = 0) {
  do await sleep(5);
  while (performance.now() < Math.max(loadingUntil, lastAsked + milliseconds));
}

function start() {
  return (starting ??= (async () => {
    const pause = (done) => (announce({ step: "start", done }), quiet());
    announce({ step: "start", done: 0 });
    const file = (pack, name) => packs[pack].file(name, showDownload);
    const python = new Python(await startPyodide(file, pause), site.static);
    announce({ ready: true });
    lastAsked = performance.now();
    quiet(IDLE_MILLISECONDS).then(() => python.warmUp());
    return python;
  })().catch(stop));
}

function stop(error) {
  starting = null;
  announce({ problem: messageOf(error) });
  throw error;
}

// Answering.

// A host keeps each page that was rendered ahead in a folder, so its address may end in a slash.
function pathOf(address) {
  const path = new URL(address).pathname.slice(rootPath.length).replace(/(^|\/)index\.html$/, "$1");
  return Object.hasOwn(site.pages, path.replace(/\/$/, "")) ? path.replace(/\/$/, "") : path;
}

const remembered = new Map();
async function kept(name) {
  const bytes = remembered.get(name) ?? (await (await packs.srmdrill.file(name)).arrayBuffer());
  if (name.startsWith(site.static)) remembered.set(name, bytes);
  return bytes;
}

async function page(name, { status = 200, message = "" } = {}) {
  const html = new TextDecoder()
    .decode(await kept(name))
    .replaceAll(site.marks.root, () => escaped(rootPath))
    .replace(site.marks.message, () => escaped(message));
  return new Response(html, { status, headers: { ...site.headers, "Content-Type": "text/html; charset=utf-8" } });
}

function failed(error) {
  console.error(error);
  const [status, message] = [503, messageOf(error)];
  return page("failure", { status, message }).catch(() => new Response(message, { status }));
}

async function respond(event) {
  const { request } = event;
  const [path, query] = [pathOf(request.url), new URL(request.url).search.slice(1)];
  lastAsked = performance.now();
  if (Object.hasOwn(site.types, path)) {
    // That folder is named by its content, so the browser may keep its files ready in memory.
    const keeping = path.startsWith(site.static) ? "max-age=86400" : "no-cache";
    return new Response(await kept(path), { headers: { "Content-Type": site.types[path], "Cache-Control": keeping } });
  }
  if (!site.sections.includes(path.split("/")[0])) {
    const elsewhere = await fetch(request.clone()).catch(() => null);
    if (elsewhere && elsewhere.status !== 404) return elsewhere;
  }
  event.waitUntil(start().catch(() => {}));
  if (request.method === "GET") {
    if (request.mode === "navigate") loadingUntil = performance.now() + PAGE_MILLISECONDS;
    const isAhead = Object.hasOwn(site.pages, path) && !(path && query);
    if (isAhead && site.pages[path]) return page(`page/${path}`);
    if (request.mode === "navigate" && !state.ready) {
      if (isAhead) return page(`page/${path}`);
      // An address with an ending is a download, which leaves the page that asked for it in view.
      if (!/\.\w+$/.test(path)) return page("starting");
    }
  }
  // The app refuses an upload that is too large from its length alone, so that is never read.
  const sent = await request.blob();
  const body = new Uint8Array(sent.size > site.largestRequest ? 0 : await sent.arrayBuffer());
  const headers = { ...Object.fromEntries(request.headers), referer: request.referrer, "content-length": `${sent.size}` };
  const python = await start();
  const reply = await navigator.locks.request(store.name, () =>
    ask(python, { root, method: request.method, path, query, headers, refusal: "" }, body),
  );
  lastAsked = performance.now();
  const location = new Headers(reply.headers).get("Location");
  if (location) return Response.redirect(new URL(location, request.url), reply.status);
  return new Response([204, 205, 304].includes(reply.status) ? null : reply.content, reply);
}

// No reply leaves here until what it changed is on disk.
async function ask(python, request, body) {
  const answer = (refusal) => {
    try {
      python.use(store.bytes);
      return python.answer({ ...request, refusal }, body);
    } catch (error) {
      return stop(error);
    }
  };
  await store.refresh().catch((error) => {
    throw new Failure(
      `The browser will not open its storage (${error.name}), so nothing can be recorded. ` +
        "Allow this site to keep data, or leave private browsing.",
    );
  });
  const reply = answer("");
  try {
    if (reply.file) await store.save(reply.file, reply.holdUntil);
    return reply;
  } catch (error) {
    // The change is undone, and the app decides what it can still do with a store that refuses.
    return answer(
      `The browser would not save that (${error.name}). Your earlier progress is safe, and you can ` +
        "still back it up. Make room on this device, or leave private browsing.",
    );
  }
}
