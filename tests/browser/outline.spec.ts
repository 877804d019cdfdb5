import { lines, word } from "./support/logs";
import { expect, test } from "./support/viewer";

function stamped(second: number, text: string): string {
  return text.replace(/^/gm, `${new Date(Date.UTC(2024, 2, 1, 10, 0, second)).toISOString()} `) + "\n";
}

const JOB =
  lines(30, (n) => stamped(n, `##[group]Run fetch ${word(n)}\n##[endgroup]\nfetched`)) +
  stamped(30, "##[group]Run go test\n##[endgroup]") +
  lines(2000, (n) => stamped(31, `=== RUN   TestTray${n}\n--- PASS: TestTray${n} (0.01s)`)) +
  stamped(32, "=== RUN   TestRye\n    rye is pale\n=== RUN   TestBuns\n    buns are fine\n=== CONT  TestRye\n    rye is burnt") +
  stamped(600, "--- FAIL: TestRye (9.00s)\n    see above\n--- PASS: TestBuns (0.20s)\nFAIL\tshop\t9.5s") +
  stamped(600, "##[error]Process completed with exit code 1.\nCleaning up orphan processes");

test("a CI log opens at its failure, with what passed closed and markers hidden", async ({ viewer, page }) => {
  await viewer.open(JOB);
  await expect(page.locator(".row.cursor")).toContainText("TestRye");
  await expect(page.locator(".line", { hasText: "rye is burnt" })).toBeInViewport();
  await expect(page.locator(".rows .section", { hasText: "2,000 tests passed" })).toBeVisible();
  await expect(page.locator(".verdict")).toHaveText("1 test failed · 2,001 passed");
  await viewer.button("Unfold all").click();
  await viewer.scroller.press("Home");
  await expect(viewer.line(3)).toBeVisible();
  await expect(viewer.line(2)).toHaveCount(0);
  await viewer.view("Raw lines");
  await expect(viewer.line(2)).toContainText("##[endgroup]");
});

test("the outline is searched, limited to failures and sorted, and shows one interleaved test", async ({ viewer, page }) => {
  await viewer.open(JOB);
  const titles = page.locator(".entry .title");
  await viewer.button("Failures").click();
  await expect(titles).toHaveText(["Run go test", "shop", "TestRye"]);
  await page.locator(".entry", { hasText: "TestRye" }).getByRole("button", { name: "Only this section" }).click();
  await expect(page.locator(".line .message")).toHaveText([/pale/, /burnt/, /FAIL: TestRye/, /see above/]);
  await viewer.button("Failures").click();
  await page.getByLabel("Search the outline").fill("test");
  await viewer.button("Slowest").click();
  await expect(titles.nth(2)).toHaveText("TestBuns");
});

test("the slow step has a lane of its own, and a log without times says what its axis is", async ({ viewer, page }) => {
  await viewer.open(JOB);
  await viewer.button("Timeline").click();
  await expect(page.locator(".lane", { hasText: "Run go test" }).locator(".bar")).toHaveText("9 min 30 s");
  await viewer.open("ok  \tshop/oven\t9s\nok  \tshop/till\t1s\n");
  await expect(page.getByLabel("Axis").locator("option:checked")).toHaveText("stated durations (no clock times)");
  await expect(page.locator(".verdict")).toHaveText("Nothing failed · 2 tasks passed");
});

test("a split makes chapters with bars at once, and a reload keeps it", async ({ viewer, page }) => {
  const batch = (n: number) => stamped(10 * n, `INFO Tray ${n} goes in`) + stamped(10 * n + 1, "INFO Door shut");
  await viewer.open(lines(3, batch));
  await viewer.line(1).click();
  await viewer.button("Split at lines like this").click();
  const bars = page.locator(".bar");
  await expect(bars).toHaveCount(3);
  await expect(bars.nth(1)).toHaveAccessibleName(/Tray 1 goes in.*10 s/s);
  await expect(page).toHaveURL(/split=/);
  await page.reload();
  await expect(bars).toHaveCount(3);
  await page.getByRole("button", { name: /Split at: Tray/ }).click();
  await expect(bars).toHaveCount(0);
});

test("on a phone, the outline follows the rows without scrolling the page", async ({ viewer, page }) => {
  await page.setViewportSize({ width: 390, height: 700 });
  await viewer.open(Array.from({ length: 60 }, (_, n) => `=== RUN   TestTray${n}\nbaking\n--- FAIL: TestTray${n} (1.00s)\n`).join(""));
  await viewer.search.fill("TestTray59");
  await expect(page.locator(".outline [aria-current=true]")).toContainText("TestTray59");
  await expect.poll(() => page.locator(".outline").evaluate((list) => list.scrollTop)).toBeGreaterThan(0);
  expect(await page.evaluate(() => scrollY)).toBe(0);
});
