import { distinct, SHOP } from "./support/logs";
import { expect, test } from "./support/viewer";

const LONG = distinct(900, (n) => " and on".repeat(n % 3 ? 0 : 90));

test("wrapping holds the top row still, scrolls by pixels and reaches the last line", async ({ viewer, page }) => {
  await viewer.open(LONG);
  await viewer.keys("PageDown", "PageDown");
  const line = Number(await viewer.rows.first().getAttribute("data-line"));
  const top = async (line: number) => (await viewer.line(line).boundingBox())?.y;
  const before = await top(line);
  await viewer.view("Wrap long lines");
  await expect.poll(async () => (await viewer.line(line + ((4 - (line % 3)) % 3)).boundingBox())?.height).toBeGreaterThan(60);
  await expect.poll(() => top(line)).toBe(before);
  await viewer.scroller.hover();
  await page.mouse.wheel(0, -100);
  await expect.poll(() => top(line)).toBe(Number(before) + 100);
  await viewer.scroller.press("End");
  await expect(viewer.line(900)).toBeInViewport({ ratio: 0.9 });
});

test.describe(() => {
  test.use({ timezoneId: "America/New_York" });

  test("times show as UTC, written, local, from the previous line or from a chosen one", async ({ viewer }) => {
    await viewer.open("2024-03-01T10:00:00+02:00 INFO a\n2024-03-01T10:00:02+02:00 INFO b\n2024-03-01T10:00:07+02:00 INFO c\n");
    await viewer.keys("j", "j");
    const modes = { UTC: "08:00:07", "As written": "10:00:07", Local: "03:00:07", "From previous": "+5.000", "From this line": "+5.000" };
    for (const [label, time] of Object.entries(modes)) {
      await (await viewer.menu("Times")).selectOption({ label });
      await expect(viewer.line(3).locator(".time")).toContainText(time);
    }
    await expect(viewer.line(1).locator(".time")).toHaveText("-2.000");
  });
});

test("it goes to a line or a time, and explains what is neither", async ({ viewer, page }) => {
  await viewer.open(SHOP);
  for (const [typed, line] of [["150", 150], ["10:00:30", 31]] as const) {
    await viewer.view("Go to a line");
    await page.getByLabel("Line or time").fill(typed);
    await viewer.keys("Enter");
    await viewer.expectCursor(line);
  }
  await viewer.keys("g");
  await page.getByLabel("Line or time").fill("900");
  await viewer.keys("Enter");
  await expect(viewer.alert).toHaveText("The lines run from 1 to 200.");
});

test("highlights keep their own colours, and hits are ticked along the scrollbar", async ({ viewer, page }) => {
  await viewer.open(SHOP);
  for (const word of ["sold", "ann"]) {
    await viewer.search.fill(word);
    await viewer.button("Keep as a highlight").click();
  }
  await expect(viewer.line(2).locator(".highlight-0")).toHaveText("sold");
  await expect(viewer.line(2).locator(".highlight-1")).toHaveText("ann");
  await viewer.search.fill("order_id=ord-7");
  await expect(page.locator(".strip .hit")).toHaveAttribute("d", /^(M[^M]+){4}$/);
});

test("selecting text toggles no row, and a selection longer than the screen copies every line", async ({ viewer, page }) => {
  await viewer.clipboard();
  await viewer.open(LONG);
  const { x, y } = await viewer.line(3).locator(".message").evaluate((message) => message.getBoundingClientRect().toJSON() as DOMRect);
  await page.mouse.move(x + 2, y + 12);
  await page.mouse.down();
  await page.mouse.move(x + 80, y + 12, { steps: 3 });
  await page.mouse.up();
  await expect(page.locator(".detail")).toHaveCount(0);

  await page.mouse.move(x + 2, y + 31);
  await page.mouse.down();
  await page.mouse.move(x + 40, y + 52, { steps: 3 });
  await page.mouse.wheel(0, 21 * 300);
  await expect(viewer.line(305)).toBeVisible();
  await page.mouse.move(x + 50, y + 52);
  await page.mouse.up();
  await expect(page.locator(".chip")).toHaveText("Selected: lines 4 to 305");
  await viewer.keys("ControlOrMeta+c");
  await expect.poll(() => viewer.clipboard()).toBe(LONG.split("\n").slice(3, 305).join("\n") + "\n");
});

test("panels resize, remember it, and collapse", async ({ viewer, page }) => {
  await viewer.open(SHOP);
  const width = async () => (await page.locator(".side").boundingBox())?.width;
  const [before, edge] = [Number(await width()), page.getByRole("separator", { name: "Width of the side panel" })];
  await edge.hover();
  await page.mouse.down();
  await page.mouse.move(before + 100, 400, { steps: 3 });
  await page.mouse.up();
  await edge.press("ArrowRight");
  const after = Number(await width());
  expect(Math.abs(after - before - 124)).toBeLessThan(3);
  await page.reload();
  await viewer.open(SHOP);
  expect(await width()).toBe(after);
  await viewer.view("Side panel");
  await expect(page.locator(".side")).toBeHidden();
});
