import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { Key } from "selenium-webdriver";

import { zip } from "./support/archives";
import { OVEN, SHOP } from "./support/logs";
import { expect } from "./support/viewer";
import { test, type WebKitViewer } from "./support/webkit";

async function open(webkit: WebKitViewer, name: string, content: string | Buffer): Promise<void> {
  writeFileSync(test.info().outputPath(name), content);
  await webkit.choose(test.info().outputPath(name));
}

async function withControl(webkit: WebKitViewer, key: string): Promise<void> {
  await webkit.driver.actions().keyDown(Key.CONTROL).sendKeys(key).keyUp(Key.CONTROL).perform();
}

test("findings, keys, marks, queries and a reload work in WebKit", async ({ webkit }) => {
  await open(webkit, "oven.log", OVEN);
  await webkit.click(".finding .sentence", "Oven is cold");
  await webkit.expectText(".rows .cursor", "Oven is cold");
  await webkit.type("E");
  await webkit.expectText(".rows .cursor", "Gas valve closed");
  await webkit.type("mw");
  await webkit.expectText(".wrapped .marked", "Gas valve closed");
  await webkit.type(Key.ENTER);
  await webkit.expectText(".detail .written", "level=error");
  await webkit.type("/level>=warn -cold");
  await webkit.click(".search-tools .pill");
  await webkit.expectText(".toolbar .extent", "1 of 461 lines");
  expect(await (await webkit.find(".line .number")).getCssValue("-webkit-user-select")).toBe("none");
  // WebKit drops the history's state if the address changes in the instant before it reports that a reload has begun.
  await expect.poll(() => webkit.driver.getCurrentUrl()).toMatch(/at=361.*mode=filter/);
  await webkit.driver.navigate().refresh();
  await webkit.expectText(".toolbar .extent", "1 of 461 lines");
  await webkit.expectText(".marked", "Gas valve closed");
});

test("a link and the HTML file open in WebKit, and what it copies can be pasted", async ({ webkit, viewer, site }, info) => {
  await viewer.open(OVEN);
  await viewer.button("100 warnings").click();
  const [link, file] = [await viewer.link(), await viewer.download("Page", info.outputPath("log.html"))];
  for (const address of [pathToFileURL(file).href, link]) {
    await webkit.driver.get(address);
    await webkit.expectText(".toolbar .extent", "100 of 461 lines");
    await webkit.expectText(".fold", "Oven is cold");
  }
  // The comment is made after the click, which WebKit allows only if the clipboard was asked during it.
  await webkit.click("button", "Copy for a bug");
  await webkit.expectText("dialog .done", "Copied");
  await webkit.driver.get(site);
  await webkit.click(".lede");
  await withControl(webkit, "v");
  await webkit.expectText("h1", "Pasted");
  await webkit.expectText(".rows", "Open these lines in logpleat");
});

test("a large file, a gzip, a zip and a breakdown work in WebKit", async ({ webkit }) => {
  await open(webkit, "large.log", OVEN.repeat(500));
  await webkit.expectText(".toolbar .extent", "230,500 lines");
  await webkit.expectText(".finding", "Oven is cold");
  await open(webkit, "shop.json.gz", gzipSync(SHOP));
  await webkit.expectText(".toolbar .extent", "200 lines");
  await (await webkit.find("[role=combobox]")).sendKeys("| count by level", Key.ENTER);
  await webkit.expectText(".breakdown tbody tr", "180");
  await open(webkit, "logs.zip", zip({ "oven.log": OVEN, "shop.json": SHOP }));
  await webkit.click(".bundle-finding button", "oven.log");
  await webkit.expectText(".toolbar .extent", "461 lines");
});
