import { distinct, lines, logfmt, OVEN } from "./support/logs";
import { expect, test, type Viewer } from "./support/viewer";

async function goTo(viewer: Viewer, place: string): Promise<void> {
  await viewer.keys("g");
  await viewer.page.getByLabel("Line or time").fill(place);
  await viewer.keys("Enter");
  await expect(viewer.scroller).toBeFocused();
}

/** The row is wholly on screen, and no sticky header lies over it. */
async function expectInSight(viewer: Viewer, line: number): Promise<void> {
  await expect(viewer.line(line)).toBeInViewport({ ratio: 1 });
  const isUncovered = (row: Element) => row.contains(document.elementFromPoint(row.getBoundingClientRect().x + 300, row.getBoundingClientRect().y + 4));
  await expect.poll(() => viewer.line(line).evaluate(isUncovered)).toBe(true);
}

test("a jump into a fold lands, also from the end of the log", async ({ viewer, page }) => {
  await viewer.open(OVEN);
  await viewer.scroller.focus();
  for (const line of [110, 8, 400]) {
    await viewer.keys("End");
    await goTo(viewer, String(line));
    await expectInSight(viewer, line);
  }
  await goTo(viewer, "23:00");
  await expect(page.getByText("That time is outside the log")).toBeVisible();
});

test("a clicked row stays under the mouse when the last one stops wrapping", async ({ viewer }) => {
  await viewer.open(distinct(120, () => " and then some more".repeat(20)));
  await viewer.scroller.focus();
  await goTo(viewer, "60");
  await expectInSight(viewer, 60);
  const top = async () => (await viewer.line(63).boundingBox())?.y ?? 0;
  const before = await top();
  await viewer.line(63).click();
  await viewer.expectCursor(63);
  await expect.poll(async () => Math.abs((await top()) - before)).toBeLessThan(2);
});

test("a search that finds nothing offers what it may have meant, and clearing it keeps the focus", async ({ viewer, page }) => {
  await viewer.open(lines(20, (n) => logfmt(n, "info", ["Rye", "Oat", "Spelt", "Wheat"][n % 4])));
  await viewer.search.fill("rye|oat");
  await viewer.button("(rye OR oat)").click();
  await expect(page.getByRole("search")).toContainText(/of 10|10 matches/);
  await viewer.button("Clear search").click();
  await expect(viewer.search).toBeFocused();
});

test("a drag down the line numbers selects, scrolls at the edge, and is copied by the copy event", async ({ viewer, page }) => {
  await viewer.clipboard();
  await viewer.open(distinct(100));
  await viewer.line(3).locator(".number").hover();
  await page.mouse.down();
  await page.mouse.move(460, 859, { steps: 4 });
  await expect(page.getByText("Selected: lines 3 to 100")).toBeVisible();
  await page.mouse.up();
  await page.evaluate(() => document.execCommand("copy"));
  await expect.poll(() => viewer.clipboard()).toBe(distinct(100).split(/(?<=\n)/).slice(2).join(""));
});

test("a copy on a fold takes all of its lines", async ({ viewer, page }) => {
  await viewer.clipboard();
  await viewer.open(lines(40, (n) => `tray ${n}\n`));
  await page.locator(".row.fold").click();
  await viewer.keys("ControlOrMeta+C");
  await expect.poll(() => viewer.clipboard()).toBe(lines(38, (n) => `tray ${n + 1}\n`));
});
