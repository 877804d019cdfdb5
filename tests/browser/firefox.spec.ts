import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { launch, type Page } from "puppeteer-core";

import { OVEN } from "./support/logs";
import { expect, test } from "./support/viewer";

function lineNumbers(page: Page): Promise<(string | null)[]> {
  return page.$$eval("[data-line]", (rows) => rows.map((row) => row.getAttribute("data-line")));
}

test("a link, a paste and the HTML file work in Firefox", async ({ viewer, site }, info) => {
  await viewer.open(OVEN);
  await viewer.button("100 warnings").click();
  const [link, file] = [await viewer.link(), await viewer.download("Page", info.outputPath("log.html"))];

  const firefox = await launch({ browser: "firefox", executablePath: process.env.FIREFOX });
  try {
    for (const address of [link, pathToFileURL(file).href]) {
      const page = await firefox.newPage();
      await page.goto(address);
      await expect.poll(() => lineNumbers(page)).toEqual(["361", "362", "363", "461"]);
      expect(await page.$eval(".fold", (row) => row.textContent)).toContain("Oven is cold");
    }

    const page = await firefox.newPage();
    await page.goto(site);
    await page.locator(".lede").click();
    await page.evaluate((text) => navigator.clipboard.writeText(text), "pasted\nin Firefox\n");
    const modifier = process.platform === "darwin" ? "Meta" : "Control";
    await page.keyboard.down(modifier);
    await page.keyboard.press("v");
    await page.keyboard.up(modifier);
    await expect.poll(() => lineNumbers(page)).toEqual(["1", "2"]);

    await page.locator(".top-bar .primary").click();
    const field = await page.waitForSelector("input[aria-label=Link]");
    await viewer.page.goto((await field?.evaluate((field) => field.value)) ?? "");
    await expect(viewer.line(2)).toContainText("in Firefox");
  } finally {
    await firefox.close();
  }
});

test("findings, queries, keys, marks and wrapping work in Firefox", async ({ viewer }) => {
  await viewer.open(OVEN);
  const firefox = await launch({ browser: "firefox", executablePath: process.env.FIREFOX });
  try {
    const page = await firefox.newPage();
    await page.setViewport({ width: 1280, height: 800 });
    await page.goto(await viewer.link());
    const text = (selector: string) => expect.poll(() => page.evaluate((selector) => document.querySelector(selector)?.textContent, selector));
    await page.locator(".finding .sentence").click();
    await text(".rows .cursor").toContain("Oven is cold");
    await page.keyboard.type("E");
    await text(".rows .cursor").toContain("Gas valve closed");
    await page.keyboard.type("mw");
    await text(".wrapped .marked").toContain("Gas valve closed");
    await page.keyboard.press("Enter");
    await text(".detail .written").toContain("level=error");
    await page.keyboard.type("/level>=warn -cold");
    await page.locator(".search-tools .pill").click();
    await text(".toolbar .extent").toBe("1 of 461 lines");
  } finally {
    await firefox.close();
  }
});

test("Firefox reads a file that is large enough for scan workers, time after time", async ({ site }, info) => {
  writeFileSync(info.outputPath("large.log"), OVEN.repeat(Math.ceil(14_000_000 / OVEN.length)));
  const firefox = await launch({ browser: "firefox", executablePath: process.env.FIREFOX });
  try {
    const page = await firefox.newPage();
    await page.goto(site);
    const picker = await page.waitForSelector("input[type=file]");
    for (let round = 1; round <= 12; round++) {
      await picker?.uploadFile(info.outputPath("large.log"));
      await expect.poll(() => page.evaluate(() => performance.getEntriesByName("logpleat:analysed").length)).toBe(round);
    }
  } finally {
    await firefox.close();
  }
});
