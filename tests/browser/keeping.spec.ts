import { readFile, writeFile } from "node:fs/promises";

import { zip } from "./support/archives";
import { test as commandTest } from "./support/command";
import { distinct, OVEN, SHOP } from "./support/logs";
import { stored, storedCopies } from "./support/stored";
import { expect, test, Viewer } from "./support/viewer";

async function saveSet(viewer: Viewer, name: string): Promise<void> {
  if (!(await viewer.page.getByRole("dialog").isVisible())) await viewer.view("Saved sets");
  await viewer.page.getByLabel("Name of the set").fill(name);
  await viewer.keys("Enter");
}

async function search(viewer: Viewer, query: string): Promise<void> {
  await viewer.search.fill(query);
  await viewer.keys("Enter");
}

async function compareWith(viewer: Viewer, good: string): Promise<void> {
  await viewer.page.getByLabel("Log of a good run").setInputFiles({ name: "good.log", mimeType: "text/plain", buffer: Buffer.from(good) });
  await expect(viewer.button("Stop comparing")).toBeVisible();
}

const BUNDLE = zip({ "oven.log": OVEN, "shop.log": SHOP });

test.describe("at the root of its host", () => {
  test.use({ sitePath: "/" });

  test("a reload and the list of recent logs bring back the log, the place, filters and marks", async ({ viewer, page, site }) => {
    await viewer.open(SHOP, "shop.log");
    await viewer.view("Only info");
    await viewer.scroller.press("End");
    await viewer.note(199, "look here");
    const before = await viewer.screen();
    await expect.poll(() => storedCopies(page)).toBe(1);
    await page.reload();
    await expect.poll(() => viewer.screen()).toEqual(before);
    await page.goto(site);
    await page.getByRole("button", { name: /^shop.log/ }).click();
    await expect.poll(() => viewer.screen()).toEqual(before);
  });

  test("one log or all can be forgotten, and nothing is kept on request", async ({ viewer, page, site }) => {
    for (const count of [20, 21, 22]) await viewer.open(distinct(count), `${count}.log`);
    await expect.poll(() => storedCopies(page)).toBe(3);
    await page.goto(site);
    await viewer.button("Forget 21.log").click();
    await expect(page.locator(".recent strong")).toHaveText(["22.log", "20.log"]);
    await expect.poll(() => storedCopies(page)).toBe(2);
    await viewer.button("Forget all").click();
    await expect.poll(() => storedCopies(page)).toBe(0);
    await page.getByLabel("Keep nothing in this browser").check();
    await viewer.open(distinct(20), "20.log");
    await viewer.note(2, "private");
    await page.reload();
    await expect(page.getByRole("heading", { name: /Drop “20.log”/ })).toBeVisible();
    expect([await storedCopies(page), await page.evaluate(() => Object.keys(localStorage))]).toEqual([0, ["logpleat.keep-nothing"]]);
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
    await expect.poll(() => storedCopies(page)).toBe(1);
    await page.reload();
    await expect(viewer.extent).toContainText("501 lines");
  });

  test("two tabs keep each other's queries, and neither a tab nor Back stores what was forgotten", async ({ viewer, page, context, site }) => {
    const other = new Viewer(await context.newPage());
    await other.page.goto(site);
    await viewer.open(SHOP, "shop.log");
    await other.open(distinct(20), "other.log");
    await search(viewer, "first");
    await search(other, "second");
    await expect.poll(async () => (await stored(page)).items["logpleat.settings"]).toBe("v=1&host=&query=second&query=first");
    await other.note(2, "theirs");
    await viewer.note(2, "mine");
    await viewer.button("20 warnings").click();
    await saveSet(viewer, "Calm");
    await viewer.keys("Escape");
    await viewer.button("logpleat: close this log").click();
    await viewer.button("Forget all").click();
    await expect(other.page.locator(".marked")).toHaveCount(0);
    await page.goBack();
    await expect(page.getByRole("heading", { name: /Drop “shop.log”/ })).toBeVisible();
    await search(other, "third");
    await expect.poll(() => stored(page)).toEqual({ items: { "logpleat.settings": "v=1&host=&query=third" }, copies: {} });
    await viewer.open(SHOP, "shop.log");
    await expect(page.locator(".marked")).toHaveCount(0);
  });

  test("what is damaged or of a later version stays as it is, and new work is kept beside it", async ({ viewer, page }) => {
    await viewer.open(SHOP);
    await expect(page).toHaveURL(/fp=/);
    const marks = `logpleat.marks.${page.url().slice(-16)}`;
    const sets = '{"logpleat":"filter sets","version":2,"sets":[{"name":"Later"}]}';
    const items = { [marks]: "v=2&mark=3-3%3Alater", "logpleat.settings": "\0torn", "logpleat.recent": "v=2&log=x", "logpleat.destination": "v=2", "logpleat.sets": sets };
    await stored(page, { items, copies: { later: "a later release's log" } });
    await viewer.open(OVEN);
    await viewer.open(SHOP);
    await viewer.note(10, "mine");
    await search(viewer, "sold");
    await viewer.button("20 warnings").click();
    await saveSet(viewer, "Calm");
    await viewer.keys("Escape");
    await viewer.share("Bug comment");
    await page.getByLabel("Destination").selectOption("Jira");
    await page.reload();
    await expect(page.locator(".row .note")).toHaveText(["mine"]);
    await viewer.view("Saved sets");
    await expect(page.getByRole("dialog")).toContainText(/Calm.*from a newer logpleat/s);
    expect(await stored(page)).toMatchObject({ items, copies: { later: "a later release's log" } });
  });
});

test("under a sub-path, a reload brings all back, and other pages can read none of it unless the user allows that", async ({ viewer, page, site }) => {
  await viewer.open(distinct(20, () => " at Pumpernickel for ann@bakery.example"), "sourdough.log");
  await viewer.note(2, "brioche");
  await search(viewer, "Pumpernickel");
  await viewer.button("Share").click();
  await page.getByLabel("e-mail addresses").check();
  await page.getByLabel("Your own pattern").fill("Pumpernickel");
  await viewer.keys("Enter");
  await expect.poll(() => storedCopies(page)).toBe(1);
  const fingerprint = page.url().slice(-16);
  expect(JSON.stringify(await stored(page))).not.toMatch(new RegExp(`Pumpernickel|sourdough|brioche|${fingerprint}`));
  await page.reload();
  await expect(viewer.line(2)).toContainText(/Pumpernickel.*brioche/s);
  await viewer.clipboard();
  await viewer.button("Copy for a bug").click();
  await expect.poll(() => viewer.clipboard()).toContain("brioche");
  expect((await viewer.clipboard()) + page.url().replace("q=Pumpernickel", "")).not.toMatch(/Pumpernickel|bakery/);

  await page.goto(site);
  await expect(page.locator(".recent")).toHaveCount(0);
  await page.getByLabel("Keep recent logs").check();
  await viewer.open(OVEN, "oven.log");
  await expect.poll(() => storedCopies(page)).toBe(2);
  await page.goto(site);
  await expect(page.locator(".recent strong")).toHaveText(["oven.log"]);
  await page.getByLabel("Keep recent logs").uncheck();
  await expect.poll(async () => JSON.stringify(await stored(page))).not.toMatch(/oven/i);
});

test("a reload brings back a bundle's files and a comparison, or says what is gone", async ({ viewer, page }) => {
  await viewer.choose(BUNDLE, "all.zip");
  await expect(viewer.button("oven.log")).toBeVisible();
  await expect.poll(() => storedCopies(page)).toBe(1);
  await page.reload();
  await viewer.button("oven.log").click();
  await viewer.analysed();
  await compareWith(viewer, distinct(20));
  await expect.poll(() => storedCopies(page)).toBe(3);
  await page.reload();
  await expect(viewer.button("Stop comparing")).toBeVisible();
  await viewer.button("Files").click();
  await viewer.button("shop.log").click();
  await expect(viewer.extent).toContainText("200 lines");
  await page.goBack();
  await expect(viewer.button("Stop comparing")).toBeVisible();
  await (await viewer.menu("Forget everything stored")).click();
  await viewer.button("Forget all logs and their marks too?").click();
  await expect.poll(() => storedCopies(page)).toBe(0);
  await page.reload();
  await expect(viewer.alert).toContainText("“all.zip” is no longer kept");
});

test("a large file is not copied, and is asked for by name", async ({ viewer, page }, info) => {
  await writeFile(info.outputPath("large.log"), `${"x".repeat(99_999)}\n`.repeat(501));
  await page.locator("input[type=file]").first().setInputFiles(info.outputPath("large.log"));
  await expect(viewer.rows.first()).toBeVisible();
  await expect(page).toHaveURL(/large.log/);
  await page.reload();
  await expect(page.getByRole("heading", { name: /Drop “large.log”/ })).toBeVisible();
  await expect(viewer.alert).toContainText("too large to keep");
  expect(await storedCopies(page)).toBe(0);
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
  await viewer.view("Saved sets");
  await page.getByLabel("Name of the set").fill("Quiet");
  await viewer.keys("Enter");
  const [download] = await Promise.all([page.waitForEvent("download"), viewer.button("Export").click()]);
  await download.saveAs(info.outputPath("sets.json"));
  expect(JSON.parse(await readFile(info.outputPath("sets.json"), "utf8")).sets[0].filters).toEqual(['-$like="Crust is <*> mm"']);
  await viewer.keys("Escape");
  await viewer.open("first\n" + OVEN);
  await viewer.view("Saved sets");
  await page.getByRole("button", { name: /^Quiet/ }).click();
  await expect(viewer.extent).toContainText("312 of 462 lines");
});

test("version 1 of filter sets is imported, and another file is refused", async ({ viewer, page }) => {
  await viewer.open(SHOP);
  await viewer.view("Saved sets");
  const choose = (text: string) => page.getByLabel("File of filter sets").setInputFiles({ name: "a.json", mimeType: "text/plain", buffer: Buffer.from(text) });
  await choose(SHOP);
  await expect(viewer.alert).toContainText("That is not a file of sets");
  await choose('{"logpleat":"filter sets","version":1,"sets":[{"name":"Slow","filters":["req.took>100ms"],"levels":["warn"],"highlights":["sold"],"columns":["req.took"]}]}');
  await page.getByRole("button", { name: /^Slow/ }).click();
  await expect(viewer.extent).toContainText("10 of 200 lines");
  await expect(page.locator(".column-heads .cell")).toHaveText("req.took");
});

test("two tabs on one log keep each other's notes", async ({ viewer, context, site }) => {
  const other = new Viewer(await context.newPage());
  await other.page.goto(site);
  for (const tab of [viewer, other]) await tab.open(distinct(20));
  await viewer.note(2, "from one");
  await other.note(5, "from two");
  for (const tab of [viewer, other]) await expect(tab.page.locator(".row .note")).toHaveText(["from one", "from two"]);
});

test("a damaged set outlives the others' changes, and a name that is taken is asked about", async ({ viewer, page }) => {
  const [good, damaged] = [{ name: "Slow", filters: ["a"], colour: "red" }, { name: "Torn", filters: 7 }];
  const file = JSON.stringify({ logpleat: "filter sets", version: 1, owner: "ann", sets: [good, damaged] });
  await stored(page, { items: { "logpleat.sets": file } });
  await viewer.open(SHOP);
  await viewer.view("Only info");
  await saveSet(viewer, "Slow");
  await expect(viewer.alert).toContainText("There is a set named “Slow” already");
  expect((await stored(page)).items["logpleat.sets"]).toBe(file);
  await viewer.button("Replace it").click();
  await page.getByLabel("File of filter sets").setInputFiles({ name: "a.json", mimeType: "text/plain", buffer: Buffer.from(file) });
  await expect(viewer.alert).toContainText("Some sets in that file are damaged");
  const sets = [{ name: "Slow", levels: ["info"], colour: "red" }, { name: "Slow (2)", filters: ["a"] }, damaged];
  expect(JSON.parse((await stored(page)).items["logpleat.sets"])).toMatchObject({ owner: "ann", sets });
});

commandTest("the command keeps marks and sets for its next start, and two of them keep each other's", async ({ served, page, context }, info) => {
  const path = info.outputPath("app.log");
  await writeFile(path, SHOP);
  const other = new Viewer(await context.newPage());
  await other.page.goto((await served(path)).address);
  const { viewer } = await served(path);
  await viewer.note(2, "from one");
  await viewer.view("Only info");
  await saveSet(viewer, "Calm");
  await other.note(5, "from two");
  await expect(other.page.locator(".row .note")).toHaveText(["from one", "from two"]);
  await writeFile(path, SHOP + "one more line\n");
  await served("-f", path);
  await page.getByRole("tab", { name: "Marks" }).click();
  await expect(page.locator(".entry .title")).toHaveText(["from one", "from two"]);
  await viewer.view("Saved sets");
  await expect(page.getByRole("button", { name: /^Calm/ })).toBeVisible();
});

commandTest("under the command, a reload brings back a bundle's log and its comparison", async ({ served, page }, info) => {
  await writeFile(info.outputPath("all.zip"), BUNDLE);
  const { viewer } = await served(info.outputPath("all.zip"));
  await viewer.button("oven.log").click();
  await viewer.analysed();
  await compareWith(viewer, distinct(20));
  await expect.poll(() => storedCopies(page)).toBe(1);
  await page.reload();
  await expect(viewer.button("Stop comparing")).toBeVisible();
  await expect(viewer.button("Files")).toBeVisible();
});
