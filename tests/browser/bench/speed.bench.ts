import { statSync } from "node:fs";
import { basename, join } from "node:path";

import { test } from "@playwright/test";

import { ROOT } from "../support/server";
import { filesIn, LAST_WORDS, log, type Kind } from "./logs";
import { lnav, report, type Figures } from "./measure";
import { COUNTED, EXTENT, HITS, SEARCH, Tab, type Brand } from "./tab";

const SIZES: [Kind, number][] = [["json", 500], ["klog", 500], ["unique", 500], ["json", 50], ["klog", 50], ["unique", 50]];
if (process.env.BENCH_CI) SIZES.push(["joined", 200]);

for (const brand of ["Chromium", "Firefox"] as Brand[]) {
  for (const [kind, megabytes] of SIZES) {
    test(`${brand} opens ${kind} ${megabytes}`, async () => {
      const path = log(kind, megabytes);
      const hasPeer = brand === "Chromium" && megabytes === 500 && kind !== "unique";
      await report(test.info().title, async () => {
        const { firstRows, analysed } = await Tab.with(brand, (tab) => tab.open(path));
        return { "first rows ms": firstRows, "analysed ms": analysed, "MB/s": statSync(path).size / 1000 / analysed, ...(hasPeer && { "lnav ms": lnav(path) }) };
      });
    });

    test(`${brand} holds ${kind} ${megabytes}`, async () => {
      const path = log(kind, megabytes);
      const peak = await Tab.with(brand, (tab) => tab.peakMemory(() => tab.open(path)));
      console.log(`${test.info().title}: peak MB ${Math.round(peak)}`);
    });
  }

  test(`${brand} opens small logs`, async () => {
    for (const path of filesIn(process.env.BENCH_SMALL ?? join(ROOT, "public/examples"))) {
      await report(`${test.info().title}, ${basename(path)}`, () => Tab.with(brand, async (tab) => ({ "analysed ms": (await tab.open(path)).analysed })));
    }
  });

  test(`${brand} works on klog 500`, async () => {
    const path = log("klog", 500);
    await report(test.info().title, () =>
      Tab.with(brand, async (tab) => {
        await tab.open(path);
        const click = (target: string) => tab.time(target, null, EXTENT, /line/);
        const figures: Figures = {
          "literal search ms": await tab.time(SEARCH, LAST_WORDS, HITS, COUNTED),
          "regex search ms": await tab.time(SEARCH, String.raw`/took="10\d\dms"|timeout/`, HITS, COUNTED),
          "first hits ms": await tab.time(SEARCH, "waiting", HITS, /^[1-9]/),
        };
        await tab.time(SEARCH, "", HITS, /^$/);
        figures["unfold all ms"] = await click(".toolbar .pill");
        figures["fold all ms"] = await click(".toolbar .pill");
        figures["level filter ms"] = await click(".top-bar [aria-pressed].warn");
        await click(".top-bar [aria-pressed].warn");
        await tab.page.click("[role=tab]:nth-child(2)");
        figures["pattern filter ms"] = await click(".pattern .only");
        return { ...figures, "read-only pass ms": await tab.readOnly(path) };
      }),
    );
  });

  test(`${brand} scrolls klog 500`, async () => {
    const path = log("klog", 500);
    await report(test.info().title, () =>
      Tab.with(brand, async (tab) => {
        await tab.choose(path);
        await tab.mark("first-rows");
        const reading = await tab.stalls(() => tab.mark("analysed"));
        const searching = await tab.stalls(() => tab.time(SEARCH, "waiting", HITS, COUNTED));
        return { "reading: stall ms": reading.gap, "long task ms": reading.task, "searching: stall ms": searching.gap, "its long task ms": searching.task };
      }),
    );
  });
}
