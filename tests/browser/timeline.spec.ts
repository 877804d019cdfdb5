import type { Locator } from "@playwright/test";

import { example, OVEN } from "./support/logs";
import { expect, test } from "./support/viewer";

async function box(locator: Locator): Promise<{ x: number; y: number; width: number }> {
  return (await locator.boundingBox()) ?? { x: NaN, y: NaN, width: NaN };
}

test.beforeEach(async ({ viewer }) => {
  await viewer.open(OVEN);
  await viewer.button("Timeline").click();
});

test("a stretch that would crush the rest is cut by a break that states its length", async ({ viewer, page }) => {
  const state = (time: string, phase: string) => `time=2024-03-01T${time}Z level=info msg=Working phase=${phase}\n`;
  await viewer.open(state("00:00:00", "Mixing") + state("00:00:02", "Proving") + state("18:00:02", "Proving"));
  const mixing = async () => (await box(page.locator(".bar").first())).width;
  await expect(page.locator(".break")).toHaveText("// 18 h");
  expect(await mixing()).toBeGreaterThan(100);
  await page.getByLabel("Axis").selectOption({ label: "time" });
  await expect.poll(mixing).toBeLessThan(10);
  await expect(page.locator(".break")).toHaveCount(0);
});

test("a click on a bar jumps to its phase, and the marker follows", async ({ viewer, page }) => {
  const cold = page.locator(".bar.open");
  await expect(cold).toHaveAccessibleName(/Oven is cold.*still going at the end/s);
  await viewer.button("Unfold all").click();
  await cold.click();
  await expect(viewer.line(362)).toBeVisible();
  const marker = () => box(page.locator(".on-screen")).then(({ x }) => x);
  await expect.poll(marker).toBeCloseTo((await box(cold)).x, -1);
});

test("a click on the histogram opens the fold at that time", async ({ page }) => {
  const [cold, histogram] = [await box(page.locator(".bar.open")), await box(page.locator(".histogram"))];
  await page.mouse.click(cold.x + cold.width / 2, histogram.y + 20);
  await expect(page.locator(".line.cursor")).toContainText(/10:28:.*Oven is cold/);
});

test("a drag filters by time", async ({ viewer, page }) => {
  const cold = await box(page.locator(".bar.open"));
  await page.mouse.move(cold.x + cold.width / 2, cold.y + 10);
  await page.mouse.down();
  await page.mouse.move(cold.x + cold.width + 5, cold.y + 10, { steps: 4 });
  await page.mouse.up();
  await expect(viewer.extent).toContainText("50 of 461 lines");
  await expect(page.locator(".chip")).toContainText("to 10:36:40");
});

test("the wheel and the keys zoom, and the times drag to pan", async ({ viewer, page }) => {
  const [first, last] = [page.locator(".ticks span").first(), page.locator(".ticks .last")];
  await page.getByLabel("Axis").selectOption({ label: "line numbers" });
  await expect(last).toHaveText("461");
  await page.locator(".chart").press("+");
  await expect(first).toHaveText("line 116");
  await page.keyboard.press("ArrowLeft");
  await expect(first).toHaveText("line 59");
  const ticks = await box(page.locator(".ticks"));
  await page.mouse.move(ticks.x + 5, ticks.y + 10);
  await page.mouse.down();
  await page.mouse.move(ticks.x + ticks.width / 2, ticks.y + 10, { steps: 4 });
  await page.mouse.up();
  await expect(first).toHaveText("line 1");
  await viewer.button("Zoom out").click();
  await page.mouse.move(ticks.x, ticks.y - 20);
  await page.mouse.wheel(0, -400);
  await expect(last).toHaveText(/^11\d$/);
});

test("a lane opens to a table by duration, and a chosen pattern is overlaid", async ({ viewer, page }) => {
  await viewer.open(example("stuck-operator.log"));
  await page.locator("button.lane-name").click();
  await expect(page.locator(".longest tr").first()).toContainText("AttachingVolumes");
  await page.locator(".bar.open").hover();
  await page.mouse.wheel(0, -200);
  await viewer.button("Zoom out").click();
  await page.getByRole("tab", { name: /Repeats/ }).click();
  await page.locator(".pattern .only", { hasText: "volumes are attached" }).click();
  const cold = await box(page.locator(".bar.open"));
  await expect.poll(async () => Math.abs((await box(page.locator(".occurrences"))).x - cold.x)).toBeLessThan(8);
});

test("closed, it shows the job that failed, and no steps of the jobs beside it", async ({ viewer, page }) => {
  const job = (name: string, seconds: number, last: string) =>
    [
      "00.0000000Z Current runner version: '2.1'",
      `05.0000000Z ##[group]Run ${name}`,
      `${String(seconds)}.0000000Z ${last}`,
      `${String(seconds)}.0000000Z Post job cleanup.`,
      `${String(seconds + 5)}.0000000Z Cleaning up orphan processes`,
    ]
      .map((line) => `${name}\tUNKNOWN STEP\t2024-03-01T10:00:${line}\n`)
      .join("");
  await viewer.open(job("bake", 50, "baked") + job("taste", 20, "##[error]Process completed with exit code 1."));
  await viewer.button("Timeline").click();
  await expect(page.locator(".timeline.compact .bar.error")).toContainText("Run taste");
  await expect(page.locator(".timeline.compact .bar", { hasText: "Post job cleanup" })).toHaveCount(1);
});
