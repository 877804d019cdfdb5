import { distinct, lines, logfmt, OVEN, word } from "./support/logs";
import { expect, test } from "./support/viewer";

test("a finding opens to its evidence, links into the log, and is marked on the timeline and the strip", async ({ viewer, page }) => {
  await viewer.open(OVEN);
  const finding = page.locator(".finding").first();
  await expect(finding).toContainText("“Oven is cold” repeats to the end of the log");
  await expect(page.locator(".strip .finding")).toHaveAttribute("d", /M/);
  await page.locator(".diamond.problem").click();
  await viewer.expectCursor(362);
  await finding.getByRole("button", { name: "361 Gas valve closed" }).click();
  await viewer.expectCursor(361);
});

test("five findings show before more, and a healthy log has none", async ({ viewer, page }) => {
  await viewer.open(lines(7, (n) => logfmt(n * 9, "error", `${word(n)} ${"is ".repeat(n)}broken`) + lines(9, () => logfmt(n * 9, "info", "tick"))));
  await expect(page.locator("div.finding")).toHaveCount(5);
  await viewer.button("2 more").click();
  await expect(page.locator("div.finding")).toHaveCount(7);
  await viewer.open(distinct(20));
  await expect(page.getByText("Nothing stands out.")).toBeVisible();
});

test("the summary is copied as Markdown, with secrets masked", async ({ viewer }) => {
  await viewer.clipboard();
  await viewer.open(OVEN.replace("Gas valve closed", "Gas valve closed, password=hunter2222"));
  await viewer.share("Summary");
  await viewer.button("Copy summary").click();
  await expect.poll(() => viewer.clipboard()).toContain("1. `Oven is cold` repeats to the end of the log");
  expect(await viewer.clipboard()).toContain("361  Gas valve closed, password=MASKED-1");
});
