import { example, lines, OVEN } from "./support/logs";
import { expect, test } from "./support/viewer";

test("a cycle is one row that opens in place", async ({ viewer, page }) => {
  await viewer.open(OVEN);
  await viewer.scroller.press("End");
  const fold = page.locator('.fold[data-line="63"]');
  await expect(fold).toContainText(/149×.*Checking the crust.*297 lines in all.*every 8 s/s);
  const { y } = (await fold.boundingBox()) ?? {};
  await fold.locator(".parts").click();
  await expect(viewer.line(64)).toContainText("Crust is 1 mm");
  expect((await fold.boundingBox())?.y).toBeCloseTo(y ?? NaN, -1);
  await fold.locator(".parts").click();
  await expect(viewer.line(64)).toHaveCount(0);
});

test("everything unfolds and closes at once", async ({ viewer, page }) => {
  await viewer.open(OVEN);
  await viewer.view("Close all sections");
  await viewer.scroller.press("End");
  await expect(page.locator(".rows .section .toggle[aria-expanded=false]")).toHaveCount(2);
  await viewer.button("Unfold all").click();
  await expect(viewer.extent).toHaveText("461 lines");
});

test("a section's header sticks, and the outline follows the scroll", async ({ viewer, page }) => {
  await viewer.open(OVEN);
  await viewer.button("Unfold all").click();
  await viewer.scroller.press("Home");
  await viewer.scroller.hover();
  await page.mouse.wheel(0, 4000);
  await expect(page.locator(".stuck .row")).toContainText("Checking the crust");
  await expect(page.locator(".entry[aria-current=true]")).toContainText("Checking the crust");
  await page.locator(".entry", { hasText: "Oven is cold" }).click();
  await expect(viewer.line(362)).toBeVisible();
});

test("failed tests start open and passed ones closed", async ({ viewer, page }) => {
  await viewer.open(example("failed-tests.log"));
  const toggle = (status: string) => page.locator(`.rows .section:has(.${status}) .toggle`).first();
  await viewer.scroller.press("Home");
  await expect(toggle("passed")).toHaveAttribute("aria-expanded", "false");
  await expect(toggle("failed")).toHaveAttribute("aria-expanded", "true");
});

test("search steps through hits inside folds, and explains a bad expression", async ({ viewer, page }) => {
  await viewer.open(OVEN);
  await viewer.scroller.press("Home");
  await page.keyboard.press("/");
  await page.keyboard.type("/is 1[34]9 mm/");
  await expect(page.getByLabel("Matches")).toHaveText("1 of 2");
  await expect(viewer.line(340)).toHaveClass(/cursor/);
  await page.keyboard.press("Enter");
  await expect(viewer.line(360)).toHaveClass(/cursor/);
  await viewer.button("Previous match").click();
  await expect(viewer.line(340)).toHaveClass(/cursor/);
  await viewer.search.fill("/(/");
  await expect(viewer.alert).toContainText("Not a valid regular expression");
});

test("raw mode shows a line as written, in its colours", async ({ viewer }) => {
  await viewer.open("W0102 03:04:05.000006 1 a.go:1] \ufffd[31mtoo hot\ufffd[0m\n");
  await expect(viewer.line(1).locator(".message")).toHaveText(/^too hot\s*a\.go:1$/);
  await viewer.view("Raw lines");
  await expect(viewer.line(1).locator(".message")).toHaveText("W0102 03:04:05.000006 1 a.go:1] too hot");
  await expect(viewer.line(1).locator(".ansi-red")).toHaveText("too hot");
});

test("a log too tall for the browser scrolls by the row, and to its end", async ({ viewer, page }) => {
  await viewer.open(lines(1_500_000, (n) => `${n + 1}\n`));
  await viewer.button("Unfold all").click();
  await expect(viewer.line(2)).toBeVisible();
  await viewer.scroller.hover();
  await page.mouse.wheel(0, 72);
  await expect(viewer.rows.first()).toHaveAttribute("data-line", "3");
  await viewer.scroller.evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await expect(viewer.line(1_500_000)).toBeInViewport({ ratio: 0.95 });
  expect(await viewer.rows.count()).toBeLessThan(50);
});

test("the repeats panel shows only, or hides, a pattern", async ({ viewer, page }) => {
  await viewer.open(OVEN);
  await page.getByRole("tab", { name: /Repeats/ }).click();
  const crust = page.locator(".pattern", { hasText: "Crust is" });
  await expect(crust).toContainText(/150.*every 8 s · 10:00:08 to 10:20:00/);
  await expect(crust.locator(".variable")).toHaveText("0");
  await crust.locator(".only").click();
  await expect(viewer.extent).toHaveText("150 of 461 lines");
  await crust.getByRole("button", { name: "Hide these lines" }).click();
  await expect(viewer.extent).toContainText("311 of 461 lines");
  await page.locator(".chip").click();
  await expect(viewer.extent).toContainText(/^461 lines/);
});
