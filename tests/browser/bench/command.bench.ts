import { test } from "@playwright/test";

import { COMMAND } from "../support/command";
import { LAST_WORDS, log } from "./logs";
import { lnav, report, timeCommand } from "./measure";
import { SEARCH, Tab } from "./tab";

for (const kind of ["json", "klog"] as const) {
  test(`the command sums up ${kind} 500`, () => {
    const path = log(kind, 500);
    return report(test.info().title, () => ({ "summary ms": timeCommand(COMMAND, ["summary"], path), "lnav ms": lnav(path) }));
  });
}

test("the command links joined 20", () => {
  test.skip(!process.env.BENCH_CI, "BENCH_CI names no logs");
  const path = log("joined", 20);
  return report(test.info().title, () => ({
    "link ms": timeCommand(COMMAND, ["link", "--base", "https://logs.example/"], path),
    "summary ms": timeCommand(COMMAND, ["summary"], path),
  }));
});

test("a breakdown of json 500", () => {
  const [path, query] = [log("json", 500), "| count, p95(took) by caller"];
  // The last line is not JSON, and would end lnav's query with an error.
  const record = `nullif(log_raw_text, '${LAST_WORDS}')`;
  const sql = `select jget(${record}, '/caller'), count(*), percentile(cast(jget(${record}, '/took') as real), 95) from all_logs group by 1`;
  const inPage = async (tab: Tab) => (await tab.open(path)).analysed + (await tab.time(SEARCH, query, ".breakdown tbody", /\.go:/));
  return report(test.info().title, async () => ({
    "page ms": await Tab.with("Chromium", inPage),
    "command ms": timeCommand(COMMAND, ["stats", query], path),
    "lnav ms": lnav(path, sql),
  }));
});
