import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import type { Page, TestInfo } from "@playwright/test";

import { lines, logfmt, OVEN, word } from "./support/logs";
import { expect, test, Viewer } from "./support/viewer";

/** 600,000 lines and 40 MB, which is enough for scan workers. Its last line is an error. */
const LARGE = lines(3000, (n) => logfmt(n, "info", `${word(n % 499)} is on tray ${n}`)).repeat(200).replace(/info(?=.*\n$)/, "error");

function save(info: TestInfo, content: string | Buffer = LARGE): string {
  writeFileSync(info.outputPath("large.log"), content);
  return info.outputPath("large.log");
}

/** Runs `script` at the start of each scan worker. */
async function inScanWorkers(page: Page, script: string): Promise<void> {
  await page.evaluate((script) => {
    const Real = Worker;
    const loader = (address: string | URL) => new Blob([`importScripts("${new URL(address, location.href)}"); ${script}`], { type: "text/javascript" });
    globalThis.Worker = function (address: string | URL, options?: WorkerOptions) {
      return new Real(options?.name === "scan" ? URL.createObjectURL(loader(address)) : address, options);
    } as unknown as typeof Worker;
  }, script);
}

/** Opens a large log whose scan workers hold their first jobs until the returned function is called. */
async function stall(viewer: Viewer, path: string): Promise<() => Promise<void>> {
  await inScanWorkers(viewer.page, `const go = new Promise((go) => (new BroadcastChannel("go").onmessage = go)), handle = onmessage;
    onmessage = (event) => event.data.StartScan ? handle(event) : (new BroadcastChannel("held").postMessage(0), go.then(() => handle(event)));`);
  // The main worker's own reads are slowed, so that it does not finish before the scan workers have started.
  await viewer.page.workers()[0].evaluate(() => {
    // With no timers, the worker waits for its scan workers however long the test takes.
    Object.assign(globalThis, { setTimeout: () => 0 });
    const { slice } = Blob.prototype;
    new BroadcastChannel("held").onmessage = () => (Blob.prototype.slice = slice);
    Blob.prototype.slice = function (start = 0, end = 0) {
      for (const until = Date.now() + (end - start) / 3000; Date.now() < until; );
      return slice.call(this, start, end);
    };
  });
  const held = viewer.page.evaluate(() => new Promise((held) => (new BroadcastChannel("held").onmessage = () => held(0))));
  await viewer.drop(path);
  await held;
  return () => viewer.page.evaluate(() => new BroadcastChannel("go").postMessage(0));
}

async function expectWhole(viewer: Viewer): Promise<void> {
  await expect(viewer.page.getByRole("button", { name: "Read as…" })).toBeVisible();
  await expect(viewer.extent).toContainText("600,000 lines");
  await expect(viewer.button("1 error")).toBeVisible();
}

declare const FileReaderSync: { prototype: { readAsArrayBuffer(blob: Blob): ArrayBuffer } };

// The faults are injected by scripts that the strict policy would block.
test.use({ fetches: true });
test.beforeEach(({ viewer }) => expect.poll(() => viewer.page.workers().length).toBe(1));

test("the overview fills in during the read, the rows stay still, and search is exact", async ({ viewer, page }, info) => {
  const release = await stall(viewer, save(info));
  await expect(page.getByText("Known once the whole log is read")).toBeVisible();
  await expect(page.getByRole("region", { name: "Timeline" })).toBeVisible();
  await page.getByRole("tab", { name: /Repeats/ }).click();
  await expect(page.locator(".pattern").first()).toContainText("is on tray");
  await viewer.scroller.hover();
  await page.mouse.wheel(0, 2400);
  await expect(viewer.line(125)).toBeVisible();
  await viewer.screen();
  const place = async () => (await viewer.line(125).boundingBox())?.y;
  const before = await place();

  await release();
  await expectWhole(viewer);
  await expect.poll(place).toBeCloseTo(before ?? NaN, -0.5);
  await expect(page.getByRole("tab", { name: /Repeats/ })).toHaveAttribute("aria-selected", "true");
  await viewer.search.fill("/TRAY 29\\d9\\b/");
  await expect(page.getByRole("status", { name: "Matches" })).toHaveText(/^(\d+ of )?2,000( matches)?$/);
  await expect.poll(() => page.workers().length).toBe(1);
});

for (const [fault, script] of [
  ["dies in the middle of a job", "const post = MessagePort.prototype.postMessage; let parts = 0; MessagePort.prototype.postMessage = function (...args) { if (args[1] && parts++) throw new Error(); post.apply(this, args); };"],
  ["hangs", "const handle = onmessage; onmessage = (event) => event.data.StartScan && handle(event);"],
  ["cannot start", "throw new Error();"],
  ["has no streams that fill a buffer", "delete globalThis.ReadableStreamBYOBReader;"],
]) {
  test(`all is read when a scan worker ${fault}`, async ({ viewer, page }, info) => {
    await inScanWorkers(page, script);
    await viewer.drop(save(info));
    await expectWhole(viewer);
    await expect(viewer.alert).toHaveCount(0);
  });
}

test("a search ends though the file's stream never delivers", async ({ viewer, page }, info) => {
  await viewer.drop(save(info));
  await expectWhole(viewer);
  await page.workers()[0].evaluate(() => Object.assign(ReadableStreamBYOBReader.prototype, { read: () => new Promise(() => {}) }) && 0);
  await viewer.search.fill("2999");
  await expect(page.getByRole("status", { name: "Matches" })).toHaveText(/^(\d+ of )?200( matches)?$/);
});

for (const [fault, damage] of [
  ["changed", (path: string) => appendFileSync(path, "more\n")],
  ["removed", rmSync],
] as const) {
  test(`a file that is ${fault} during the read is reported, and what was found stays`, async ({ viewer, page }, info) => {
    const path = save(info);
    const release = await stall(viewer, path);
    await expect(page.getByRole("region", { name: "Timeline" })).toBeVisible();
    damage(path);
    await release();
    await expect(viewer.alert).toContainText("The file was changed, moved or removed");
    await expect(page.getByText(/Stopped after .* of \d+ MB/)).toBeVisible();
    await expect(viewer.line(1)).toContainText("tray 0");
    await expect(page.getByRole("region", { name: "Timeline" })).toBeVisible();
  });
}

test("Cancel stops the scan workers, and what was read is analysed", async ({ viewer, page }, info) => {
  await stall(viewer, save(info));
  await page.getByRole("contentinfo").getByRole("button", { name: "Cancel" }).click();
  await viewer.analysed();
  await expect(page.getByText(/Stopped after .* The rest is not shown/)).toBeVisible();
  await expect.poll(() => page.workers().length).toBe(1);
});

test("a second file replaces one that is being read, unless it is no log", async ({ viewer, page }, info) => {
  await stall(viewer, save(info));
  await viewer.choose("");
  await expect(viewer.alert).toContainText("It is empty");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await viewer.open(OVEN);
  await expect(viewer.extent).toContainText("461 lines");
  await expect.poll(() => page.workers().length).toBe(1);
});

test("memory running out during the read is reported, and the log is read again", async ({ viewer, page }, info) => {
  await stall(viewer, save(info));
  await page.workers()[0].evaluate(() => reportError(new WebAssembly.RuntimeError("unreachable")));
  await expect(viewer.alert).toContainText("crashed and was replaced");
  await expectWhole(viewer);
});

test("when storage runs out, as in a private window, what was unpacked stays", async ({ viewer, page }, info) => {
  await page.workers()[0].evaluate(() => {
    const [{ readAsArrayBuffer }, Real, unreadable] = [FileReaderSync.prototype, Blob, new WeakSet<Blob>()];
    let made = 0;
    globalThis.Blob = function (parts: BlobPart[]) {
      const blob = new Real(parts);
      if (++made > 2) blob.slice = () => (unreadable.add(blob), blob);
      return blob;
    } as unknown as typeof Blob;
    Blob.prototype = Real.prototype;
    FileReaderSync.prototype.readAsArrayBuffer = function (blob: Blob) {
      if (unreadable.has(blob)) throw new DOMException("", "NotReadableError");
      return readAsArrayBuffer.call(this, blob);
    };
  });
  await viewer.drop(save(info, gzipSync(LARGE, { level: 1 })));
  await expect(viewer.alert).toContainText("no room to keep it unpacked");
  await viewer.analysed();
  await expect(page.getByText(/Stopped after 1\d MB/)).toBeVisible();
  await viewer.search.fill("tray 2999");
  await expect(viewer.rows.locator("mark").first()).toBeVisible();
});

test("closing a large log ends its worker, and with it all that was unpacked", async ({ viewer, page }, info) => {
  await viewer.drop(save(info, gzipSync(LARGE, { level: 1 })));
  await expectWhole(viewer);
  const ended = page.workers()[0].waitForEvent("close");
  await viewer.button("logpleat: close this log").click();
  await ended;
  await viewer.open(OVEN);
});

test("twenty opens in a row do not grow the worker's memory", async ({ viewer, page }) => {
  const memory = () => page.workers()[0].evaluate<number>("ready.then((engine) => engine.memory.buffer.byteLength)");
  const open = (round: number) => viewer.open(`round ${round}\n${"tick\n".repeat(100_000)}`);
  const sizes = new Set<number>();
  for (let round = 0; round < 20; round++) sizes.add(await open(round).then(memory));
  // Work in the background takes memory once, at no fixed time. A leak of a log's columns would take 1.2 MB at each open.
  expect(sizes.size).toBeLessThanOrEqual(5);
});

for (const way of ["dropped", "chosen"]) {
  test(`a log that is ${way} before the page has started opens when it has`, async ({ browser, site }, info) => {
    let start = () => {};
    const held = new Promise<void>((resolve) => (start = resolve));
    const fresh = await browser.newContext({ serviceWorkers: "block" });
    const early = new Viewer(await fresh.newPage());
    await early.page.route("**/*_bg.wasm", (route) => held.then(() => route.continue()));
    await early.page.goto(site, { waitUntil: "commit" });
    await expect(early.page.getByText("You can drop or paste a log already")).toBeVisible();
    if (way === "dropped") await early.drop(save(info, OVEN));
    else await Promise.all([early.page.waitForEvent("filechooser").then((chooser) => chooser.setFiles(save(info, OVEN))), early.button("Choose a file").click()]);
    await expect(early.page.getByText("“large.log” opens as soon as")).toBeVisible();
    start();
    await expect(early.extent).toContainText("461 lines");
    await fresh.close();
  });
}
