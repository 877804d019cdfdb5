import { lines, logfmt } from "./support/logs";
import { expect, test } from "./support/viewer";

const TILL = lines(70, (n) => logfmt(n, "info", `answered ${n % 9 === 4 ? 409 : 200} in ${n}ms`)) + logfmt(70, "warn", "Till is low") + logfmt(71, "info", "Shut");

test("a pattern shows what varied, and a click on a value filters by it", async ({ viewer, page }) => {
  await viewer.open(TILL);
  await page.locator(".pattern .only").first().click();
  await expect(page.locator(".slot .value")).toHaveText(["200×62", "409×8", "min 0ms", "median 35ms", "max 69ms"]);
  await page.locator(".slot .value", { hasText: "409" }).click();
  await expect(viewer.extent).toHaveText("8 of 72 lines");
  await page.locator(".pattern .only").first().click();
  await expect(page.locator(".chip")).toHaveCount(0);
});

test("patterns sort by count, level, rarity and first appearance", async ({ viewer, page }) => {
  await viewer.open(TILL);
  const orders = { level: [/Till/, /answered/, /Shut/], rarity: [/Till/, /Shut/, /answered/], "first appearance": [/answered/, /Till/, /Shut/], count: [/answered/] };
  for (const [order, examples] of Object.entries(orders)) {
    await page.getByLabel("Sort by").selectOption(order);
    await expect(page.locator(".pattern .example")).toHaveText(examples);
  }
});

test("a fold lists its patterns when it opens, and a rare line and a document's difference stay in sight", async ({ viewer, page }) => {
  const document = (heat: number) => JSON.stringify({ heat, trays: 4, steam: true, fan: 2 }, null, 2) + "\n";
  await viewer.open(lines(30, (n) => `ready: ${n}\n${n % 3 ? "" : "stirring\n"}`) + "a gull came in\n" + document(200) + "now\n" + document(20));
  await expect(page.locator(".fold .values")).toHaveText(["ready: 1 → … → 29", "heat: 200 → 20"]);
  await expect(viewer.line(41)).toContainText("a gull came in");
  await expect(viewer.line(50)).toContainText("was 200");
  await page.locator(".fold").first().click();
  await expect(page.locator(".listed .count")).toHaveText(["29×", "9×"]);
  await page.locator(".listed").last().click();
  await expect(page.locator(".row.cursor")).toHaveAttribute("data-line", "6");
});

test("a hundred thousand spans are drawn as a few bars that zoom", async ({ viewer, page }) => {
  await viewer.open(lines(100_000, (n) => logfmt(n, "info", `Lifting crate c-${n}`) + logfmt(n + 1, "info", `Lifted crate c-${n}`)));
  expect(await page.locator(".bar").count()).toBeLessThan(1500);
  await page.locator(".chart").focus();
  await viewer.keys(...Array<string>(14).fill("+"));
  await expect(page.getByRole("button", { name: /^Lifting crate c-50\d{3}\s+1 s/ }).first()).toBeVisible();
});
