import { readFile, writeFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import { distinct, OVEN, SHOP } from "./support/logs";
import { expect, test, Viewer } from "./support/viewer";

const storedLogs = (page: Page): Promise<number> =>
  page.evaluate(async () => {
    const result = <T>(request: IDBRequest<T>) => new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
    if (!(await indexedDB.databases()).length) return 0;
    const database = await result(indexedDB.open("logpleat"));
    return result(database.transaction("logs").objectStore("logs").count());
  });

async function note(viewer: Viewer, line: number, text: string): Promise<void> {
  await viewer.line(line).locator(".number").click();
  await viewer.keys("M");
  await viewer.page.getByLabel(`Note on line ${line}`).fill(text);
  await viewer.keys("Enter", "Escape");
  await expect(viewer.line(line)).toContainText(text);
}

test("a reload and the list of recent logs bring back the log, the place, filters and marks", async ({ viewer, page, site }) => {
  await viewer.open(SHOP, "shop.log");
  await viewer.button("180 info").click();
  await viewer.scroller.press("End");
  await note(viewer, 199, "look here");
  const before = await viewer.screen();
  await expect.poll(() => storedLogs(page)).toBe(1);
  await page.reload();
  await expect.poll(() => viewer.screen()).toEqual(before);
  await page.goto(site);
  await page.getByRole("button", { name: /^shop.log/ }).click();
  await expect.poll(() => viewer.screen()).toEqual(before);
});

test("one log or all can be forgotten, and nothing is kept on request", async ({ viewer, page, site }) => {
  for (const count of [20, 21, 22]) await viewer.open(distinct(count), `${count}.log`);
  await expect.poll(() => storedLogs(page)).toBe(3);
  await page.goto(site);
  await viewer.button("Forget 21.log").click();
  await expect(page.locator(".recent strong")).toHaveText(["22.log", "20.log"]);
  await expect.poll(() => storedLogs(page)).toBe(2);
  await viewer.button("Forget all").click();
  await expect.poll(() => storedLogs(page)).toBe(0);
  await page.getByLabel("Keep nothing in this browser").check();
  await viewer.open(distinct(20), "20.log");
  await note(viewer, 2, "private");
  await page.reload();
  await expect(page.getByRole("heading", { name: /Drop “20.log”/ })).toBeVisible();
  expect([await storedLogs(page), await page.evaluate(() => Object.keys(localStorage))]).toEqual([0, ["logpleat.keep-nothing"]]);
});

test("a large file is not copied, and is asked for by name", async ({ viewer, page }, info) => {
  await writeFile(info.outputPath("large.log"), `${"x".repeat(99_999)}\n`.repeat(501));
  await page.locator("input[type=file]").first().setInputFiles(info.outputPath("large.log"));
  await expect(viewer.rows.first()).toBeVisible();
  await expect(page).toHaveURL(/large.log/);
  await page.reload();
  await expect(page.getByRole("heading", { name: /Drop “large.log”/ })).toBeVisible();
  expect(await storedLogs(page)).toBe(0);
});

test("a large file that gave a handle is opened again by it", async ({ viewer, page }) => {
  // A handle in the page's own file system stands in for one from a drop, which a test cannot give permission for.
  await page.evaluate(async () => {
    const handle = await (await navigator.storage.getDirectory()).getFileHandle("large.log", { create: true });
    const writer = await handle.createWritable();
    await writer.write(`${"x".repeat(99_999)}\n`.repeat(501));
    await writer.close();
    Object.assign(DataTransferItem.prototype, { getAsFileSystemHandle: async () => handle });
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(await handle.getFile());
    window.dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
  await expect(page).toHaveURL(/large.log/);
  await expect.poll(() => storedLogs(page)).toBe(1);
  await page.reload();
  await expect(viewer.extent).toContainText("501 lines");
});

test("an example comes back after a reload, with nothing kept", async ({ viewer, page }) => {
  await page.getByLabel("Keep nothing in this browser").check();
  await page.getByRole("button", { name: "A failed test run" }).click();
  await expect(page).toHaveURL(/failed-tests/);
  await page.reload();
  await expect(page.getByRole("heading", { name: "failed-tests.log (made up)" })).toBeVisible();
  await expect(viewer.rows.first()).toBeVisible();
});

test("a named set of filters applies to the next log, and is exported", async ({ viewer, page }, info) => {
  await viewer.open(OVEN);
  await page.getByRole("tab", { name: "Repeats" }).click();
  await page.locator(".pattern").filter({ hasText: "Crust is" }).getByRole("button", { name: "Hide these lines" }).click();
  await viewer.button("Sets").click();
  await page.getByLabel("Name of the set").fill("Quiet");
  await viewer.keys("Enter");
  const [download] = await Promise.all([page.waitForEvent("download"), viewer.button("Export").click()]);
  await download.saveAs(info.outputPath("sets.json"));
  expect(JSON.parse(await readFile(info.outputPath("sets.json"), "utf8")).sets[0].filters).toEqual(['-("Crust is" "mm")']);
  await viewer.keys("Escape");
  await viewer.open("first\n" + OVEN);
  await viewer.button("Sets").click();
  await page.getByRole("button", { name: /^Quiet/ }).click();
  await expect(viewer.extent).toContainText("312 of 462 lines");
});

test("version 1 of filter sets is imported, and another file is refused", async ({ viewer, page }) => {
  await viewer.open(SHOP);
  await viewer.button("Sets").click();
  const choose = (text: string) => page.getByLabel("File of filter sets").setInputFiles({ name: "a.json", mimeType: "text/plain", buffer: Buffer.from(text) });
  await choose(SHOP);
  await expect(viewer.alert).toContainText("That is not a file of filter sets");
  await choose('{"logpleat":"filter sets","version":1,"sets":[{"name":"Slow","filters":["req.took>100ms"],"levels":["warn"],"highlights":["sold"],"columns":["req.took"]}]}');
  await page.getByRole("button", { name: /^Slow/ }).click();
  await expect(viewer.extent).toContainText("10 of 200 lines");
  await expect(page.locator(".column-heads .cell")).toHaveText("req.took");
});

test("two tabs on one log keep each other's notes", async ({ viewer, context, site }) => {
  const other = new Viewer(await context.newPage());
  await other.page.goto(site);
  for (const tab of [viewer, other]) await tab.open(distinct(20));
  await note(viewer, 2, "from one");
  await note(other, 5, "from two");
  for (const tab of [viewer, other]) await expect(tab.page.locator(".row .note")).toHaveText(["from one", "from two"]);
});

test("a note from a link is edited in place, and Back does not revive a removed mark", async ({ viewer, recipient }) => {
  await viewer.open(distinct(20));
  await note(viewer, 2, "first words");
  const link = await viewer.link();
  const other = await recipient(link);
  await expect(other.line(2)).toContainText("first words");
  await note(other, 2, "better words");
  await other.page.goto("about:blank");
  await other.page.goto(link);
  await other.page.getByRole("tab", { name: "Marks" }).click();
  await expect(other.page.locator(".entry .title")).toHaveText(["better words"]);
  await other.line(9).locator(".number").click();
  await other.button("Remove the mark on line 2").click();
  await other.page.goBack();
  await expect(other.page.locator(".selected")).toHaveCount(0);
  await expect(other.page.locator(".marked")).toHaveCount(0);
});
