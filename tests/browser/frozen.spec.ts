// Links and files that users have saved must open in every later release. Add to tests/frozen; never change what is there.
import { readFileSync } from "node:fs";

import { stored, type Stored } from "./support/stored";
import { expect, test } from "./support/viewer";

function frozen(name: string): string {
  return readFileSync(new URL(`../frozen/${name}`, import.meta.url), "utf8");
}

test("a version 1 link with a log", async ({ recipient, site }) => {
  const viewer = await recipient(`${site}#${frozen("v1-log.link").trim()}`);
  await expect(viewer.extent).toContainText("360 of 461 lines");
  await expect(viewer.page.locator(".rows .selected")).toContainText(["is 70 mm", "Checking", "is 71 mm", "Checking"]);
  await expect(viewer.line(202).locator("mark")).toHaveText("is 70 mm");
});

test("a version 1 link with an excerpt", async ({ recipient, site }) => {
  const viewer = await recipient(`${site}#${frozen("v1-excerpt.link").trim()}`);
  await expect(viewer.page.getByRole("note")).toContainText("of 461 lines");
  await viewer.search.fill("valve");
  await expect(viewer.line(361)).toContainText("Gas valve closed");
  await expect(viewer.page.locator('.gap[data-line="63"]')).toContainText("297 lines left out: part of a fold");
});

test("a version 1 excerpt with the whole log's facts", async ({ recipient, site }) => {
  const viewer = await recipient(`${site}#${frozen("v1-digest.link").trim()}`);
  await expect(viewer.page.getByRole("note")).toContainText("of 461 lines");
  await expect(viewer.page.locator(".finding").first()).toContainText(/“Oven is cold” repeats[^]*100 times, every 10 s, for 16 min 30 s/);
});

test("a version 1 excerpt with the sender's filter and breakdown", async ({ recipient, site }) => {
  const viewer = await recipient(`${site}#${frozen("v1-view-digest.link").trim()}`);
  await expect(viewer.extent).toHaveText("225 of 900 lines");
  await expect(viewer.page.locator(".breakdown tbody tr")).toHaveText([/info\s*210/, /warn\s*15/]);
});

test("a version 1 view-only link", async ({ recipient, site }) => {
  const viewer = await recipient(`${site}#${frozen("v1-view.link").trim()}`);
  await viewer.open(frozen("v1-view.log"));
  await expect(viewer.page.locator(".rows .selected")).toHaveText(/two/);
  await expect(viewer.alert).toHaveCount(0);
});

test("version 1 settings", async ({ viewer, page }) => {
  await page.evaluate(() => localStorage.setItem("logpleat.settings", "v=1&host=https%3A%2F%2Flogs.example%2F"));
  await page.reload();
  await viewer.open("one line");
  expect(await viewer.link()).toMatch(/^https:\/\/logs\.example\/#/);
});

for (const sitePath of ["/", "/tools/logs/"]) {
  test.describe(`at ${sitePath}`, () => {
    test.use({ sitePath });

    test("version 1 of the recent list, a kept copy, marks and filter sets", async ({ viewer, page }) => {
      await stored(page, JSON.parse(frozen("v1-stored.json")) as Stored);
      await page.reload();
      await page.getByRole("button", { name: /^oven.log/ }).click();
      await expect(viewer.extent).toContainText("2 of 3 lines");
      await expect(viewer.line(2)).toContainText(/Oven is cold.*since noon & still: cold/s);
      await page.reload();
      await expect(viewer.line(3)).toHaveClass(/marked/);
      await viewer.view("Saved sets");
      await expect(page.getByRole("button", { name: /^Warnings/ })).toContainText("level warn · highlight Oven");
    });
  });
}

test("version 1 of a sealed copy, sealed marks and masks, and their history entry", async ({ viewer, page }) => {
  const { state, fragment, made, ...sealed } = JSON.parse(frozen("v1-sealed.json")) as Stored & { state: string; fragment: string; made: number };
  await page.clock.setFixedTime(made);
  await stored(page, sealed);
  await page.evaluate(([state, fragment]) => history.replaceState(state, "", fragment), [state, fragment]);
  await page.reload();
  await expect(viewer.line(2)).toContainText(/Oven is cold.*since noon & still: cold/s);
  await viewer.button("Share").click();
  await expect(viewer.button("valve")).toBeVisible();
});
