import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";

import { example, OVEN, SHOP } from "./support/logs";
import { expect, test } from "./support/viewer";

async function expectNoViolation(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing on the landing page, in open logs and in the dialogs, in ${colorScheme}`, async ({ viewer, page }) => {
    await page.emulateMedia({ colorScheme });
    await expectNoViolation(page);
    await viewer.open(example("failed-tests.log"));
    await viewer.keys("f");
    await expectNoViolation(page);
    await viewer.open(OVEN);
    await page.getByRole("tab", { name: "Repeats" }).click();
    await page.locator(".pattern .only", { hasText: "Crust is" }).click();
    await viewer.button("Timeline").click();
    await viewer.button("Table").click();
    await expectNoViolation(page);
    await viewer.open(SHOP);
    await viewer.keys("j", "m", "Enter");
    await page.getByRole("tab", { name: "Fields" }).click();
    await viewer.search.fill("sold req");
    await expectNoViolation(page);
    await viewer.link();
    await expectNoViolation(page);
    await viewer.keys("Escape", "?");
    await expectNoViolation(page);
  });
}

test("the chart has a table behind it", async ({ viewer, page }) => {
  await viewer.open(OVEN);
  await viewer.button("Timeline").click();
  await viewer.button("Table").click();
  await expect(page.getByRole("table", { name: "Bars" }).getByRole("row").last()).toContainText("still going");
  await page.getByRole("table", { name: "Lines over time" }).getByRole("button").first().click();
  await viewer.expectCursor(1);
});

const SCREENS = { "a phone": { width: 390, height: 760 }, "200% zoom": { width: 640, height: 400 } };

for (const [name, viewport] of Object.entries(SCREENS)) {
  test(`on ${name} nothing overflows, and a finding leads to its line`, async ({ viewer, page }) => {
    await page.setViewportSize(viewport);
    await viewer.open(OVEN);
    await viewer.search.fill("oven");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(viewport.width);
    await page.locator(".finding .sentence").first().click();
    await page.getByRole("button", { name: "361 Gas valve closed" }).click();
    await expect(viewer.line(361)).toBeInViewport();
  });
}
