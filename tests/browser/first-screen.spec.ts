import { distinct, lines, logfmt, OVEN, SHOP, word } from "./support/logs";
import { expect, test, Viewer } from "./support/viewer";

test.use({ viewport: { width: 1280, height: 720 } });

/** Ordinary lines with a different error at lines 101, 202 and so on. The last error goes on to the end. */
const TROUBLED =
  lines(3, (part) => lines(100, (n) => logfmt(part * 100 + n, "info", `${word(part * 100 + n)} is on`)) + logfmt(part * 100 + 99, "error", ["Fan is loud", "Door is ajar", "Lamp is dim"][part])) +
  lines(40, (n) => logfmt(300 + n, "error", "Cannot connect to the mill: connection refused"));

test("a log opens at its marked evidence, with 24 rows and room for the outline", async ({ viewer, page }) => {
  await viewer.open(OVEN);
  await expect(viewer.line(362)).toHaveClass(/best/);
  await expect(viewer.line(362)).toBeInViewport();
  await expect(viewer.line(361)).toBeInViewport();
  const height = async (selector: string) => (await page.locator(selector).first().boundingBox())?.height ?? 0;
  expect((await height(".scroller")) / (await height(".rows .row"))).toBeGreaterThanOrEqual(24);
  expect(await height(".tab-panel")).toBeGreaterThan(250);
  const compact = await height(".timeline");
  await viewer.button("Timeline").click();
  expect(await height(".timeline")).toBeGreaterThan(compact + 40);
  await viewer.open(distinct(50));
  await expect(page.locator(".timeline")).toHaveCount(0);
});

test("one key steps through the findings, and a filter does not hide their lines", async ({ viewer, page }) => {
  await viewer.open(TROUBLED);
  await viewer.expectCursor(304);
  await viewer.keys("f");
  await expect(page.locator(".rows .cursor")).toContainText(/Fan|Door|Lamp/);
  await viewer.view("Only info");
  await page.locator(".finding .sentence").first().click();
  await viewer.expectCursor(304);
  await expect(page.getByText("Line 304 is shown in spite of the filter")).toBeVisible();
});

test("a match in a marker is said to be there, and Go to gives the marker a row", async ({ viewer, page }) => {
  await viewer.open("##[group]Run make\nmake\n##[endgroup]\nbuilt\n##[group]Run test\n##[endgroup]\nok\n");
  await viewer.search.fill("endgroup");
  await expect(page.getByRole("search")).toContainText("2 in markers (see Raw)");
  await viewer.search.fill("");
  await viewer.view("Go to a line");
  await page.getByLabel("Line or time").fill("3");
  await viewer.keys("Enter");
  await viewer.expectCursor(3);
});

test("a kept filter shows the part of a long line that matched", async ({ viewer }) => {
  await viewer.open(distinct(30, (n) => (n === 7 ? ` ${"and so on ".repeat(60)}needle ${"and on ".repeat(60)}` : "")));
  await viewer.search.fill("needle");
  await viewer.keys("Control+Enter");
  await expect(viewer.line(8).locator("mark")).toBeInViewport({ ratio: 1 });
});

test("columns have headers, and values on folded rows", async ({ viewer, page }) => {
  await viewer.open(lines(30, (n) => logfmt(n, "info", "Sold").replace("\n", ` till=north pid=${100 + n} loaves=${n}\n`)));
  await page.getByRole("tab", { name: "Fields" }).click();
  await expect(page.locator(".slot").filter({ hasText: "loaves" })).toContainText("median");
  await expect(page.locator(".slot").filter({ hasText: "pid" })).not.toContainText("median");
  for (const key of ["till", "loaves"]) await viewer.button(`Column for ${key}`).click();
  await expect(page.locator(".column-heads .cell")).toHaveText(["till", "loaves"]);
  await expect(page.locator(".row.fold .cell")).toHaveText(["north", "1 … 28"]);
});

test("what is pasted into the box is searched for, however long", async ({ viewer, page }) => {
  const log = lines(30, (n) => `tray ${word(n)} is on\n`);
  await viewer.open(log, "kept.log");
  const [, second, third] = log.split("\n");
  await viewer.search.focus();
  await viewer.paste(`${second}\n${third}\n`);
  await expect(page.getByRole("search")).toContainText(/of 2|2 matches/);
  await viewer.search.fill("");
  await viewer.paste("so on ".repeat(95));
  await expect(viewer.search).toHaveValue("so on ".repeat(95));
  await expect(page.getByRole("heading", { name: "kept.log" })).toBeVisible();
});

test("only this value keeps case, and following an id drops an earlier search", async ({ viewer, page }) => {
  await viewer.open(["Bob", "bob", "Bob"].map((user, n) => logfmt(n, "info", `${word(n)} came`).replace("\n", ` user=${user}\n`)).join(""));
  await viewer.line(1).click();
  await page.getByRole("treeitem").filter({ hasText: "Bob" }).press("o");
  await expect(viewer.extent).toContainText("2 of 3 lines");
  await viewer.open(SHOP);
  await viewer.search.fill(word(7));
  await viewer.button("Filter").click();
  await viewer.line(8).click();
  await page.getByRole("treeitem").filter({ hasText: "ord-7" }).press("Enter");
  await expect(viewer.extent).toContainText("4 of 200 lines");
});

test("a typed time is in the zone that the rows show", async ({ viewer, page }) => {
  await viewer.open(lines(50, (n) => `time=2024-03-01T12:${String(n).padStart(2, "0")}:00+02:00 level=info msg="${word(n)} is on"\n`));
  await (await viewer.menu("Times")).selectOption("As written");
  await viewer.view("Go to a line");
  await page.getByLabel("Line or time").fill("12:30");
  await viewer.keys("Enter");
  await viewer.expectCursor(31);
  await viewer.search.fill("time=12:10..12:12");
  await expect(page.getByRole("search")).toContainText(/of 3|3 matches/);
});

test("a drag past the end of the timeline stops at the last line", async ({ viewer, page }) => {
  await viewer.open(lines(80, (n) => (n % 40 ? `${word(n)} is on\n` : `##[group]Run make ${word(n)}\n`)));
  const box = await page.locator(".histogram").evaluate((histogram) => histogram.getBoundingClientRect().toJSON() as DOMRect);
  await page.mouse.move(box.x + box.width / 2, box.y + 15);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width + 10, box.y + 15, { steps: 4 });
  await page.mouse.up();
  await expect(page.locator(".chip")).toContainText(/to 80$/);
});

test("controls with nothing to act on are absent, and no tab has a count to disagree with the top bar", async ({ viewer, page }) => {
  await viewer.open(distinct(30));
  await expect(page.locator(".workspace").getByRole("button")).toHaveText(["logpleat", "Open", "Compare", "Share", "Copy for a bug", "View", "Read as…"]);
  await expect(page.locator(".status-bar .facts")).toHaveText("The lines have no times");
  await viewer.open(OVEN);
  await expect(page.getByRole("tab")).toHaveText(["Outline", "Errors", "Repeats"]);
  await expect(page.locator(".finding .headline")).toHaveCSS("font-weight", "400");
  await viewer.button("Share").click();
  await expect(page.getByRole("dialog").getByRole("tab")).toHaveText(["Link", "Bug comment", "Text", "Page"]);
});

test("evidence and the cursor's row wrap to their ends, and any other row is cut at its end", async ({ viewer }) => {
  const long = (n: number) => `${word(n)} ${"is a long way from home, ".repeat(30)}because of ${word(n)}`;
  await viewer.open(lines(12, (n) => logfmt(n, "info", long(n).replaceAll("home", word(n)))) + logfmt(20, "fatal", `Cannot bake: ${long(99)}: disk is full`));
  const isWhole = (line: number) => viewer.line(line).locator(".message").evaluate((text) => text.scrollWidth <= text.clientWidth);
  await expect(viewer.line(13)).toContainText(`${long(99)}: disk is full`);
  await expect(viewer.line(13)).toBeInViewport({ ratio: 1 });
  expect([await isWhole(13), await isWhole(12)]).toEqual([true, false]);
  await viewer.keys("k");
  await expect(viewer.line(12)).toContainText(long(11).replaceAll("home", word(11)));
  await expect.poll(async () => [await isWhole(13), await isWhole(12), await isWhole(11)]).toEqual([true, true, false]);
});

test("a row names the date where the day changes", async ({ viewer, page }) => {
  await viewer.open(lines(6, (n) => logfmt(n * 5 * 3600, "info", `${word(n)} ${"is ".repeat(n)}on`)));
  await expect(page.locator(".rows .date")).toHaveText(["2 Mar"]);
  await expect(viewer.line(4)).toContainText("2 Mar");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true });

  test("the landing page has a box to paste into", async ({ page, site }) => {
    await page.goto(site);
    await page.getByLabel("Paste a log").tap();
    await new Viewer(page).paste("one line is a log too");
    await expect(page.locator(".rows")).toContainText("one line is a log too");
  });

  test("the cause shows at once, the message gets the row, and each finding brings its line on screen", async ({ page, site }) => {
    await page.goto(site);
    await expect(page.getByText("or paste it with")).toBeHidden();
    await page.locator("input[type=file]").first().setInputFiles({ name: "a.log", mimeType: "text/plain", buffer: Buffer.from(TROUBLED) });
    await expect(page.locator(".finding").first()).toBeInViewport();
    await expect(page.locator(".row.best")).toBeInViewport();
    expect((await page.locator(".row.best .content").boundingBox())?.width).toBeGreaterThan(320);
    for (const [at, text] of (await page.locator(".finding .headline").allInnerTexts()).entries()) {
      await page.locator(".finding .sentence").nth(at).tap();
      await expect(page.locator(".row.best")).toContainText(/“(.{8})/.exec(text)?.[1] ?? "a quote");
      await expect(page.locator(".row.best")).toBeInViewport();
    }
  });
});
