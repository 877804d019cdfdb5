// The install tests run this with the command that they have installed.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { COMMAND, test } from "./support/command";
import { OVEN } from "./support/logs";
import { expect } from "./support/viewer";

test("the command has the viewer inside, to serve and to save", async ({ served, page }, info) => {
  const [log, saved] = [info.outputPath("oven.log"), info.outputPath("oven.html")];
  mkdirSync(info.outputDir, { recursive: true });
  writeFileSync(log, OVEN);
  writeFileSync(saved, execFileSync(COMMAND, ["html", log], { cwd: info.outputDir, maxBuffer: 1 << 26 }));
  await page.goto(pathToFileURL(saved).href);
  await expect(page.locator(".finding").first()).toContainText("Oven is cold");
  await served(log);
  await expect(page.locator(".finding").first()).toContainText("Oven is cold");
});
