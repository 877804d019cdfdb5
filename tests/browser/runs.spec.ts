import { expect, test, type Viewer } from "./support/viewer";

function run(...failed: string[]): string {
  const tests = ["heats", "cools", "weighs", "rings"];
  const reports = failed.map((name) => `---- ${name} stdout ----\nthread '${name}' panicked at src/lib.rs:4:5:\nassertion failed: oven.${name}()\n\n`);
  return (
    `   Compiling oven v0.1.0\n${failed.length ? "" : "   Restored the cache of trays\n"}running 4 tests\n` +
    tests.map((name) => `test ${name} ... ${failed.includes(name) ? "FAILED" : "ok"}\n`).join("") +
    `\n${failed.length ? "failures:\n\n" : ""}${reports.join("")}` +
    `test result: ${failed.length ? "FAILED" : "ok"}. ${4 - failed.length} passed; ${failed.length} failed; 0 ignored\n`
  );
}

async function dropRuns(viewer: Viewer): Promise<void> {
  const runs = [run("heats"), run(), run("heats", "rings"), run(), run("heats")];
  const files = runs.map((text, at) => ({ name: `build-2025030${at + 1}.log`, mimeType: "text/plain", buffer: Buffer.from(text) }));
  await viewer.page.locator("input[type=file]").first().setInputFiles(files);
  await expect(viewer.page.getByRole("heading", { name: "5 runs: 3 failed, 2 passed" })).toBeVisible();
}

test("five runs say which passed, which failed alike, and how often each test failed", async ({ viewer, page }) => {
  await dropRuns(viewer);
  await expect(page.locator(".runs .bundle-finding .places")).toHaveText([
    /Failed alike\s*build-20250301.log\s*build-20250305.log/,
    /Failed\s*build-20250303.log/,
    /Passed\s*build-20250302.log\s*build-20250304.log/,
  ]);
  await expect(page.locator(".failed-test")).toHaveText([/heats\s*failed in 3 of 5/, /rings\s*failed in 1 of 5/]);
  await page.locator(".failed-test", { hasText: "rings" }).getByRole("button").click();
  await expect(page.getByRole("heading", { name: "build-20250303.log" })).toBeVisible();
  await expect(page.locator(".rows .cursor")).toContainText("rings");
});

test("any two files are compared, and the good run's lines open too", async ({ viewer, page }) => {
  await dropRuns(viewer);
  for (const day of [3, 4]) await page.getByLabel(`Choose build-2025030${day}.log`).check();
  await viewer.button("Compare these two").click();
  await expect(page.getByText("Good run: build-20250304.log")).toBeVisible();
  await page.getByRole("region", { name: "Gone" }).getByRole("button", { name: "Restored the cache" }).click();
  await expect(page.getByRole("heading", { name: "build-20250304.log" })).toBeVisible();
  await viewer.expectCursor(2);
  await viewer.button("Back to the comparison").click();
  await expect(page.getByRole("heading", { name: "build-20250303.log" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Gone" })).toBeVisible();
  await viewer.button("Files").click();
  await viewer.button("Compare with a run that passed").first().click();
  await expect(page.getByRole("heading", { name: "build-20250301.log" })).toBeVisible();
  await expect(page.getByText("Good run: build-20250304.log")).toBeVisible();
});
