// A pack is many files in one download. It is checked, then kept in a cache of its own name.

export class Failure extends Error {}

export function* split(bytes) {
  let start = bytes.indexOf(10) + 1;
  for (const [name, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)))) {
    yield [name, bytes.subarray(start, (start += size))];
  }
}

const WHOLE = "whole";
const bytesOf = async (stream) => new Uint8Array(await new Response(stream).arrayBuffer());

export class Pack {
  received = 0;
  #held;
  #filling;

  constructor(root, { path, size, integrity }) {
    Object.assign(this, { root, size, integrity, address: root + path });
  }

  #key(name) {
    return `${this.root}?${encodeURIComponent(name)}`;
  }

  // In a private window, Safari empties a cache as soon as nothing holds it open.
  async #find(name) {
    const cache = await caches.open(this.address);
    this.#held ??= cache;
    return cache.match(this.#key(name));
  }

  // If the browser has cleared the cache, the pack is fetched again. The file is then taken from the
  // download, since another worker may be replacing the cache.
  async file(name, onProgress) {
    return (await this.#find(name)) ?? new Response((await this.#fill(onProgress)).get(name));
  }

  async install(onProgress) {
    if (await this.#find(WHOLE)) this.received = this.size;
    else await this.#fill(onProgress);
  }

  #fill(onProgress) {
    return (this.#filling ??= this.#unpack(onProgress).finally(() => (this.#filling = null)));
  }

  async #unpack(onProgress) {
    const packed = new Blob([await this.#download(onProgress)]);
    const files = new Map(split(await bytesOf(packed.stream().pipeThrough(new DecompressionStream("gzip")))));
    await caches.delete(this.address); // One that Safari has emptied takes nothing new.
    const cache = (this.#held = await caches.open(this.address));
    const put = ([name, bytes]) => cache.put(this.#key(name), new Response(bytes));
    try {
      await Promise.all([...files].map(put));
      await put([WHOLE, ""]);
      return files;
    } catch (error) {
      await caches.delete(this.address);
      throw new Failure(
        `The browser would not store the site (${error.name}). It needs about 60 MB. ` +
          "Make room on this device, or leave private browsing, and reload.",
      );
    }
  }

  async #download(onProgress) {
    this.received = 0;
    const count = (chunk, onward) => {
      this.received += chunk.length;
      onProgress?.();
      onward.enqueue(chunk);
    };
    // The cache is about to hold it, so the browser need keep no second copy.
    const bytes = await fetch(this.address, { cache: "no-store" })
      .then((response) => bytesOf(response.body.pipeThrough(new TransformStream({ transform: count }))))
      .catch(() => new Uint8Array());
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
    if (btoa(String.fromCharCode(...digest)) === this.integrity) return bytes;
    throw new Failure("The site did not download whole. Check the connection, and reload.");
  }
}
