import { distinct, lines, logfmt, OVEN, word } from "./support/logs";
import { expect, test } from "./support/viewer";

test("a finding opens to its evidence, links into the log, and is marked on the timeline", async ({ viewer, page }) => {
  await viewer.open(OVEN);
  const finding = page.locator(".finding").first();
  await expect(finding).toContainText(/“Oven is cold”.*100 times.* to the end · in place of “Checking the crust”/);
  await page.locator(".diamond.problem").click();
  await viewer.expectCursor(362);
  await finding.getByRole("button", { name: "361 Gas valve closed" }).click();
  await viewer.expectCursor(361);
});

test("five findings show before more, and a healthy log has none", async ({ viewer, page }) => {
  await viewer.open(lines(7, (n) => `--- FAIL: Test${word(n)} (0.00s)\n    oven_test.go:9: the ${word(n)} ${"is ".repeat(n)}broken\n`));
  await expect(page.locator("div.finding")).toHaveCount(5);
  await viewer.button("2 more").click();
  await expect(page.locator("div.finding")).toHaveCount(7);
  await viewer.open(distinct(20));
  await expect(page.getByText("Nothing stands out.")).toBeVisible();
});

test("with no clear failure the panel says so, and offers at most three notices", async ({ viewer, page }) => {
  const skipped = (n: number) => logfmt(n * 90, "error", `The optional ${word(n)} ${"too ".repeat(n)}was skipped`);
  await viewer.open(lines(5, (n) => skipped(n) + lines(80, (at) => logfmt(n * 90 + at + 1, "info", "tick"))));
  await expect(page.getByText("No clear failure. Worth a look:")).toBeVisible();
  await expect(page.locator("div.finding")).toHaveCount(3);
  await expect(page.locator("div.finding.problem")).toHaveCount(0);
  await viewer.open(OVEN);
  await expect(page.locator("div.finding.problem")).toHaveCount(1);
  await expect(page.getByText("No clear failure")).toHaveCount(0);
});

test("the comment is copied as Markdown, with secrets masked", async ({ viewer }) => {
  await viewer.clipboard();
  await viewer.open(OVEN.replace("Gas valve closed", "Gas valve closed, password=hunter2222"));
  await viewer.button("Copy for a bug").click();
  await expect.poll(() => viewer.clipboard()).toContain("1. `Oven is cold`: 100 times · every 10 s · 10:20:10 to the end");
  expect(await viewer.clipboard()).toContain("361  Gas valve closed, password=MASKED-1");
});
