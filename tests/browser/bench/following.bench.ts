import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, copyFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { test } from "@playwright/test";

import { COMMAND } from "../support/command";
import { log } from "./logs";
import { Tab } from "./tab";

const [LINES_PER_WRITE, WRITE_MILLIS, WRITES] = [200, 20, 1000];

for (const megabytes of [0, 50]) {
  test(`following 10,000 lines a second, after ${megabytes} MB`, async () => {
    const path = test.info().outputPath("live.log");
    if (megabytes) copyFileSync(log("klog", megabytes), path);
    else writeFileSync(path, "I0219 00:00:00.000000 1 main.go:1] Starting\n");
    const command = spawn(COMMAND, ["open", "--no-browser", "-f", path]);
    const [address] = (await once(createInterface(command.stdout), "line")) as [string];
    await Tab.blank("Chromium", async (tab) => {
      const { page } = tab;
      await page.goto(address);
      await tab.mark("analysed");
      // Each line says when it was written, so the newest one on screen gives the delay.
      const delays = await page.evaluateHandle(() => {
        const delays: number[] = [];
        setInterval(() => {
          const written = [...(document.querySelector(".rows")?.textContent ?? "").matchAll(/at (\d{13})/g)].map((found) => Number(found[1]));
          if (written.length > 0) delays.push(Date.now() - Math.max(...written));
        }, 50);
        return delays;
      });
      for (let [write, start] = [0, Date.now()]; write < WRITES; write++) {
        const line = (n: number) => `I0220 10:00:00.000000 1 tray.go:${(n * n + write) % 37}] Baked tray ${n} at ${Date.now()}\n`;
        appendFileSync(path, Array.from({ length: LINES_PER_WRITE }, (_, n) => line(n)).join(""));
        await sleep(Math.max(0, start + write * WRITE_MILLIS - Date.now()));
      }
      const sorted = (await delays.jsonValue()).sort((one, other) => one - other);
      const at = (share: number) => sorted[Math.floor(share * (sorted.length - 1))];
      console.log(`${test.info().title}: the newest line's age in ms, median ${at(0.5)}, p95 ${at(0.95)}, most ${at(1)}, of ${sorted.length} looks`);
    }).finally(() => command.kill());
  });
}
