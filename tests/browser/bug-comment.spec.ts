import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";

import { COMMAND } from "./support/command";
import { lines, logfmt, OVEN } from "./support/logs";
import { expect, test } from "./support/viewer";

let seed = 1;
const noise = () => (seed = (seed * 48271) % 2147483647).toString(36);
/** Too large for any tracker. Line 3001 is its error, and the last line is an hour after the first. */
const LARGE =
  lines(3000, (n) => logfmt(n, "info", `tray ${n} 0${lines(9, noise)}`)) +
  logfmt(3000, "fatal", "Gas valve closed, password=rye4Life") +
  lines(600, (n) => logfmt(3001 + n, "info", `tray ${n} 0${lines(9, noise)}`));

function linkIn(comment: string): string {
  return /http:[^\s)|\]]+/.exec(comment)?.[0] ?? "";
}

test("one click copies a comment whose link shows the whole log's facts and the marks", async ({ viewer, recipient, page }) => {
  await viewer.clipboard();
  await viewer.open(LARGE, "oven.log");
  const finding = await page.locator(".finding .sentence").first().textContent();
  await viewer.search.fill("tray 1234 ");
  await viewer.line(1235).locator(".number").click();
  await viewer.keys("m");
  await viewer.button("Copy for a bug").click();
  await expect(page.getByText("Copied")).toBeVisible();
  const comment = await viewer.clipboard();
  expect(comment.length).toBeLessThan(65_000);
  expect(comment).toMatch(/Gas valve closed, password=MASKED-1[^]*tray 1234 /);
  expect(comment).not.toContain("rye4Life");

  const teammate = await recipient(linkIn(comment));
  await expect(teammate.page.getByRole("note").first()).toContainText(/excerpt: [\d,]+ of 3,601 lines/);
  await expect(teammate.page.locator(".finding .sentence").first()).toHaveText(String(finding).replace("rye4Life", "MASKED-1"));
  await expect(teammate.page.locator(".line.marked")).toContainText("tray 1234 ");
  await expect(await teammate.comment()).toHaveValue(/3,601 lines · 1 h[^]*excerpt/);

  const owner = await recipient(await teammate.link("no lines: they have the file"));
  await owner.open(LARGE);
  await expect(owner.page.locator(".line.marked")).toContainText("tray 1234 ");
  await expect(owner.alert).toHaveCount(0);
});

test("the comment and the link are sized for the chosen service, which is remembered", async ({ viewer, page, site }) => {
  await viewer.clipboard();
  await viewer.open(LARGE, "oven.log");
  await viewer.share("Bug comment");
  await page.getByLabel("Destination").selectOption("Slack");
  await viewer.share("Link", "what fits in Slack");
  await viewer.button("Copy link").click();
  await expect.poll(() => viewer.clipboard()).toMatch(/^http:\S{500,3990}$/);
  await page.goto(site);
  await viewer.open(OVEN, "oven.log");
  await viewer.share("Bug comment");
  await expect(page.getByLabel("Destination")).toHaveValue("Slack");
  await viewer.button("Copy bug comment").click();
  const printed = execFileSync(COMMAND, ["summary", "--base", site, "--for", "slack", "-"], { input: OVEN, encoding: "utf8" });
  const words = (comment: string) => comment.replace(linkIn(comment), "").replace("oven.log", "log");
  await expect.poll(async () => words(await viewer.clipboard())).toBe(words(printed));
});

test("a click on Copy link takes in a pattern that was typed without Enter", async ({ viewer, recipient, page }) => {
  await viewer.clipboard();
  await viewer.open("an order for Acme\n");
  for (const [pattern, masked] of [["acme", "an order for MASKED-1"], ["order", "an MASKED-1 for MASKED-2"]]) {
    await viewer.share();
    await viewer.button("Copy link").click();
    await expect(page.getByText("Copied")).toBeVisible();
    const before = await viewer.clipboard();
    await page.getByLabel("Your own pattern").fill(pattern);
    await viewer.button("Copy link").click();
    await expect.poll(() => viewer.clipboard()).not.toBe(before);
    await expect((await recipient(await viewer.clipboard())).line(1)).toContainText(masked);
  }
});

test("Save page gives a file that opens offline", async ({ viewer, recipient, page }, info) => {
  await viewer.open(OVEN);
  await viewer.share("Page");
  const [download] = await Promise.all([page.waitForEvent("download"), viewer.button("Save page").click()]);
  await download.saveAs(info.outputPath("page.html"));
  await expect((await recipient(pathToFileURL(info.outputPath("page.html")).href)).extent).toContainText("461 lines");
});

test("a filter stays in the link though a masked value has its word, and its excerpt has the findings", async ({ viewer, recipient, page }) => {
  await viewer.open(logfmt(0, "info", "password=payment-db-2024") + logfmt(0, "info", "payment taken") + OVEN);
  await viewer.search.fill("payment");
  await page.locator(".search-tools .pill").click();
  await expect(viewer.extent).toContainText("2 of 463 lines");
  const teammate = await recipient(await viewer.link("the filtered lines"));
  await expect(teammate.search).toHaveValue("payment");
  await expect(teammate.extent).toContainText("2 of 463 lines");
  await expect(teammate.page.locator(".finding").first()).toContainText(/“Oven is cold”.*100 times.* to the end · in place of “Checking the crust”/);
});
