// The progress file is kept in IndexedDB, in blocks. A save is one transaction, of those that changed.

const BLOCK = 32 * 1024;
const NOTHING = { revision: "", size: 0, holdUntil: 0 };

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function isSame(a, b, start) {
  const end = Math.min(start + BLOCK, a.length);
  if (end !== Math.min(start + BLOCK, b.length)) return false;
  // SQLite writes whole pages, so a file can be compared four bytes at a time.
  const [x, y] = [a, b].map((each) => new Int32Array(each.buffer, each.byteOffset + start, (end - start) >> 2));
  for (let i = 0; i < x.length; i++) if (x[i] !== y[i]) return false;
  return true;
}

export class Store {
  // These two are what is in storage, as it was last read or written.
  head = NOTHING;
  bytes = new Uint8Array();

  constructor(name) {
    this.name = name;
  }

  // A connection is never kept, since Safari drops those of a page that has been asleep.
  async #transact(mode, work) {
    const opening = indexedDB.open(this.name);
    opening.onupgradeneeded = () => opening.result.createObjectStore("progress");
    const database = await result(opening);
    try {
      const transaction = database.transaction("progress", mode, { durability: "strict" });
      const ended = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error ?? new DOMException("", "AbortError"));
      });
      const working = work(transaction.objectStore("progress")).catch((error) => {
        if (!transaction.error) transaction.abort();
        throw error;
      });
      return (await Promise.all([working, ended]))[0];
    } finally {
      database.close();
    }
  }

  // Read the file, unless storage still holds the one that is known.
  refresh() {
    return this.#transact("readonly", async (table) => {
      const head = (await result(table.get("head"))) ?? NOTHING;
      if (head.revision === this.head.revision) return;
      const blocks = await result(table.getAll(IDBKeyRange.bound(0, Infinity)));
      const bytes = new Uint8Array(head.size);
      blocks.forEach((block, i) => bytes.set(block, i * BLOCK));
      Object.assign(this, { head, bytes });
    });
  }

  holdUntil() {
    return this.#transact("readonly", async (table) => ((await result(table.get("head"))) ?? NOTHING).holdUntil);
  }

  async save(bytes, holdUntil = this.head.holdUntil) {
    const head = { revision: crypto.randomUUID(), size: bytes.length, holdUntil };
    await this.#transact("readwrite", async (table) => {
      // If the browser has just cleared its storage, the changes alone would be a damaged file.
      const isKnown = (await result(table.get("head")))?.revision === this.head.revision;
      for (let start = 0; start < bytes.length; start += BLOCK) {
        if (!isKnown || !isSame(bytes, this.bytes, start)) table.put(bytes.slice(start, start + BLOCK), start / BLOCK);
      }
      table.delete(IDBKeyRange.bound(Math.ceil(bytes.length / BLOCK), Infinity));
      table.put(head, "head");
    });
    Object.assign(this, { head, bytes });
  }
}
