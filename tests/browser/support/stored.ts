import type { Page } from "@playwright/test";

/** What any page of the origin can read. Each byte of a copy is one character. */
export interface Stored {
  items: Record<string, string>;
  copies: Record<string, string>;
}

/** Stores `added` first, if it is given. */
export function stored(page: Page, added: Partial<Stored> = {}): Promise<Stored> {
  return page.evaluate(async ({ items = {}, copies = {} }) => {
    const result = <T>(request: IDBRequest<T>) => new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
    const opening = indexedDB.open("logpleat");
    opening.onupgradeneeded = () => opening.result.createObjectStore("logs");
    const database = await result(opening);
    const store = database.transaction("logs", "readwrite").objectStore("logs");
    for (const [key, bytes] of Object.entries(copies)) store.put(new Blob([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))]), key);
    Object.assign(localStorage, items);
    const [keys, contents] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
    database.close();
    const bytes = async (content: unknown) =>
      content instanceof Blob ? Array.from(new Uint8Array(await content.arrayBuffer()), (byte) => String.fromCharCode(byte)).join("") : "a handle";
    const texts = await Promise.all(contents.map(bytes));
    return { items: { ...localStorage, ...sessionStorage }, copies: Object.fromEntries(keys.map((key, at) => [key, texts[at]])) };
  }, added);
}

export async function storedCopies(page: Page): Promise<number> {
  return Object.keys((await stored(page)).copies).length;
}
