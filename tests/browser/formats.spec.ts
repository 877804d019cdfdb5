import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { lines, OVEN } from "./support/logs";
import { expect, test } from "./support/viewer";

test("the encoding detector is fetched only for a log that needs it, and the HTML file has its own", async ({ viewer, page, recipient }, info) => {
  const fetched = () => page.workers()[0].evaluate(() => "loadDetector" in globalThis);
  await viewer.open(OVEN);
  expect(await fetched()).toBe(false);
  const offline = await recipient(pathToFileURL(await viewer.download("Page", info.outputPath("log.html"))).href);
  await offline.analysed();
  await viewer.keys("Escape");
  // Shift_JIS. The log is long enough for a character to lie across two reads.
  const sentence = Buffer.from("836583588367838d834f82cc8f9182ab8d9e82dd82c98eb8947382b582dc82b582bd0a", "hex");
  for (const each of [viewer, offline]) {
    await each.open(Buffer.concat(Array(20_000).fill(sentence)));
    await expect(each.page.getByRole("contentinfo")).toContainText("Shift_JIS");
    await each.search.fill("テストログの書き込みに失敗しました");
    await expect(each.page.getByRole("status", { name: "Matches" })).toContainText("20,000");
  }
  expect(await fetched()).toBe(true);
});

test.describe(() => {
  test.use({ fetches: true, serviceWorkers: "block" });

  test("a detector that cannot be fetched is reported, and the open log stays", async ({ viewer, context }) => {
    await viewer.open(OVEN);
    await context.route(/detector-/, (route) => route.abort());
    await viewer.choose(Buffer.from("caf\xe9 ferm\xe9\n", "latin1"));
    await expect(viewer.alert).toContainText("not UTF-8");
    await expect(viewer.extent).toContainText("461 lines");
  });
});

test("a gzipped UTF-16 log opens, and “Read as…” says what it was", async ({ viewer, page }) => {
  await viewer.open(gzipSync(Buffer.from(OVEN, "utf16le")));
  await expect(viewer.extent).toContainText("461 lines");
  await viewer.button("Read as…").click();
  await expect(page.getByRole("dialog")).toContainText(/Read as logfmt.* · UTF-16LE · gzip/);
});

test("a large gzip that was cut short is shown to where it stops, and says so", async ({ viewer, page }) => {
  const packed = gzipSync(lines(200_000, (n) => `tray ${n + 1} ${"of rye ".repeat(16)}\n`));
  await viewer.open(packed.subarray(0, packed.length * 0.9));
  await expect(page.getByRole("note")).toContainText("The gzip file is cut short");
  await viewer.search.fill("tray 70000 ");
  await expect(viewer.line(70_000)).toContainText("tray 70000 of rye");
});

test("a stack trace folds to its cause and its own first frames, filters with its record and opens", async ({ viewer, page }) => {
  const frames = lines(9, (n) => `\tat shop.Oven.step${n}(Oven.java:${n})\n`);
  await viewer.open(`INFO lit\nERROR burnt\njava.io.IOException: no gas\n${frames}INFO closed\n`);
  await viewer.button("1 error").click();
  await expect(viewer.rows).toHaveText([/burnt/, /stack trace\s*10 lines/, /no gas/, /step0/, /step1/, /step2/]);
  await page.getByText("stack trace", { exact: true }).click();
  await expect(viewer.line(12)).toContainText("step8");
});

test("ambiguous dates offer a switch, which travels in a link", async ({ viewer, page, recipient }) => {
  await viewer.open("03/04/2024 10:00:00 lit\n03/04/2024 10:00:09 baked\n");
  await expect(page.locator(".ticks")).toContainText("4 Mar 2024");
  await viewer.button("Read them day-first").click();
  await expect(page.locator(".ticks")).toContainText("3 Apr 2024");
  await expect(page.getByRole("note")).toHaveCount(0);
  await expect((await recipient(await viewer.link())).page.locator(".ticks")).toContainText("3 Apr 2024");
  await page.keyboard.press("Escape");
  await page.goBack();
  await expect(page.locator(".ticks")).toContainText("4 Mar 2024");
});

test("a layout is previewed as it is typed, and applies to a teammate's own copy", async ({ viewer, page, recipient }) => {
  const log = Buffer.from("4~E~10:00:00~caf\xe9 closed\n", "latin1");
  await viewer.open(log);
  await viewer.button("Read as…").click();
  await page.getByLabel("Layout").fill("(?<till>");
  await expect(viewer.alert).toContainText("not a valid regular expression");
  await page.getByLabel("Layout").fill("^(?<till>\\d)~(?<level>\\w)~(?<time>[^~]+)~");
  await expect(page.getByRole("cell")).toHaveText(["1", "your layout", "T10:00:00", "error", "café closed till=4"]);
  await page.getByLabel("Encoding").selectOption("windows-1251");
  await viewer.button("Apply").click();
  await expect(viewer.line(1)).toContainText(/error.*cafй closed till=4/);
  const teammate = await recipient(await viewer.link("no lines: they have the file"));
  await teammate.open(log);
  await expect(teammate.line(1)).toContainText(/error.*cafй closed till=4/);
});

test("an excerpt keeps the year and the column names that its own lines lack", async ({ viewer, recipient }) => {
  await viewer.open("Saved 2019-03-02\nTime,Level,Message\nMar 1 10:00:00,info,lit\nMar 1 10:00:05,error,burnt\n");
  await viewer.button("1 error").click();
  const teammate = await recipient(await viewer.link("what fits in Slack"));
  await expect(teammate.line(4).locator(".message")).toHaveText("burnt");
  await teammate.line(4).locator(".message").click();
  await expect(teammate.page.locator(".detail")).toContainText(/1 Mar 2019|2019-03-01/);
});

test("Read as takes a zone's name and a time format, and says how many lines match", async ({ viewer, page }) => {
  await viewer.open("12h05 01/07/2024 ERROR burnt\nthe end\n");
  await viewer.button("Read as…").click();
  await page.getByLabel("Zone").fill("Europe/Atlantis");
  await expect(viewer.alert).toContainText("no zone called “Europe/Atlantis”");
  await page.getByLabel("Zone").fill("Europe/Berlin");
  await page.getByLabel("Time format").fill("%Hh%M %d/%m/%Y");
  await expect(page.getByText("The time format matches 1 of the 2 lines tried.")).toBeVisible();
  await expect(page.getByRole("cell", { name: "2024-07-01T10:05:00Z" })).toBeVisible();
  await viewer.button("Apply").click();
  await expect(viewer.line(1)).toContainText(/10:05:00.*error.*burnt/);
});

test("a duration that is compared with numbers of no known unit says so", async ({ viewer, page }) => {
  await viewer.open("level=info msg=served duration=2.5\n");
  await viewer.search.fill("duration>1s");
  await expect(page.getByText("The log gives no unit for “duration”")).toBeVisible();
  await expect(page.locator(".search output")).toHaveText("Unit unknown");
});
