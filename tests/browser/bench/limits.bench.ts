import { expect, test } from "@playwright/test";

import { bundle, LAST_WORDS, log, repeated } from "./logs";
import { COUNTED, EXTENT, HITS, SEARCH, Tab } from "./tab";

test("limits: a tar.gz of 5,000 files and 2 GB", async () => {
  const path = bundle(log("klog", 500), 5000, 400_000);
  await Tab.with("Chromium", async (tab) => {
    const until = async (status: string) => {
      await tab.page.waitForFunction((status) => document.querySelector(".files [role=status]")?.textContent?.match(status), { polling: 100 }, status);
      return tab.page.evaluate(() => Math.round(performance.now() - window.started));
    };
    await tab.choose(path);
    let [listed, read] = [0, 0];
    const peak = await tab.peakMemory(async () => ([listed, read] = [await until("^5,000 files"), await until("^5,000 files$")]));
    await tab.page.click(".files tbody tr:not(.folder) button");
    console.log(`a bundle: listed ms ${listed}, read ms ${read}, peak MB ${Math.round(peak)}, one file analysed ms ${Math.round(await tab.mark("analysed"))}`);
  });
});

for (const [title, make] of Object.entries({
  "10 GB": () => repeated(log("klog", 500), 20),
  "100 million lines": () => repeated(log("short", 50), 20),
  "a gzip of 3 GB": () => repeated(log("klog", 500), 6, true),
})) {
  test(`limits: ${title}`, async () => {
    const path = make();
    await Tab.with("Chromium", async (tab) => {
      const { page } = tab;
      const text = (selector: string) => page.$eval(selector, (element) => element.textContent ?? "");
      const peak = await tab.peakMemory(() => tab.open(path));
      const [firstRows, analysed, extent] = [await tab.mark("first-rows"), await tab.mark("analysed"), await text(EXTENT)];
      const search = await tab.time(SEARCH, LAST_WORDS, HITS, COUNTED);
      console.log(`${title}: ${extent}, first rows ms ${Math.round(firstRows)}, analysed ms ${Math.round(analysed)}, search ms ${Math.round(search)}, peak MB ${Math.round(peak)}`);

      await page.focus("[role=grid]");
      const drawn = (at: number) => page.$$eval(".rows [data-line]", (rows, at) => Number(rows.at(at)?.getAttribute("data-line")), at);
      const last = parseInt(extent.replaceAll(",", ""));
      await page.keyboard.press("r");
      await expect.poll(() => text(EXTENT), { timeout: 30_000 }).toMatch(/lines$/);
      await page.keyboard.press("End");
      await expect.poll(() => drawn(-1), { timeout: 30_000 }).toBe(last);
      await page.hover("[role=grid]");
      const top = await drawn(0);
      for (let step = 1; step <= 5; step++) {
        await page.mouse.wheel({ deltaY: -24 });
        await expect.poll(() => drawn(0)).toBe(top - step);
      }
      expect(await page.$("[role=alert]")).toBeNull();
    });
  });
}
