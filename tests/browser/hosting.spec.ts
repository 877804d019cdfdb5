import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import type { Page } from "@playwright/test";

import { COMMAND } from "./support/command";
import { OVEN } from "./support/logs";
import { DIST, serveSite, SUB_PATH } from "./support/server";
import { expect, test, Viewer } from "./support/viewer";

const BUILD = /worker-(\d+)\.js/.exec(readFileSync(join(DIST, "index.html"), "utf8"))?.[1] ?? "";
/** The budget for the gzipped code and style of a release build. */
const FIRST_VISIT_BYTES = 2_475_000;

async function stored(page: Page, build: string): Promise<void> {
  const isStored = async (build: string) => {
    const { active, installing, waiting } = await navigator.serviceWorker.ready;
    const hasCopy = (await caches.keys()).some((name) => name.endsWith(build));
    return hasCopy && active?.state === "activated" && !installing && !waiting;
  };
  await expect.poll(() => page.evaluate(isStored, build)).toBe(true);
}

/** A copy of the site as a later build would be. */
function laterBuild(folder: string, build: string): string {
  const files = readdirSync(DIST, { recursive: true, encoding: "utf8" }).filter((file) => statSync(join(DIST, file)).isFile());
  for (const file of files) {
    const [content, copy] = [readFileSync(join(DIST, file)), join(folder, file.replace(BUILD, build))];
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, /^(index|service-worker|site)\./.test(file) ? String(content).replaceAll(BUILD, build) : content);
  }
  return folder;
}

test("after one visit it works with the host gone, and an update mixes nothing", async ({ page, context }, info) => {
  const host = { folder: DIST, strict: true };
  const server = await serveSite(host);
  await page.goto(server.origin + SUB_PATH);
  await stored(page, BUILD);

  host.folder = laterBuild(info.outputPath("later"), "42");
  const tab = await context.newPage();
  await tab.goto(server.origin + SUB_PATH);
  await stored(tab, " 42");
  server.close();

  await tab.reload();
  await new Viewer(tab).open(OVEN);
  expect(tab.workers().map((worker) => worker.url())).toEqual([expect.stringContaining("worker-42.js")]);
  await new Viewer(tab).open(Buffer.from("le caf\xe9 est ferm\xe9\n", "latin1"));
  await expect(new Viewer(tab).line(1)).toContainText("le café est fermé");
  await new Viewer(tab).download("Page", info.outputPath("offline.html"));

  // The old tab replaces a crashed worker with one of its own build.
  const old = new Viewer(page);
  await old.open(OVEN);
  await page.workers()[0].evaluate(() => reportError(new Error("crash")));
  await old.button("1 error").click();
  await expect(old.extent).toHaveText("1 of 461 lines");
  expect(page.workers().at(-1)?.url()).toContain(`worker-${BUILD}.js`);
});

test("a first visit downloads no more than its budget", () => {
  const firstVisit = readFileSync(join(DIST, "site.txt"), "utf8").match(/(?<=^(style|page-\w+|worker-\w+) ).+/gm) ?? [];
  expect(firstVisit.filter((file) => file.endsWith(".wasm"))).toHaveLength(2);
  const gzipped = firstVisit.reduce((sum, file) => sum + gzipSync(readFileSync(join(DIST, file))).length, 0);
  expect(gzipped).toBeLessThan(FIRST_VISIT_BYTES);
});

test("it is installable", async ({ playwright, site }, info) => {
  // A private window never offers to install, and nor does the headless shell.
  const profile = await playwright.chromium.launchPersistentContext(info.outputPath("profile"), { executablePath: process.env.CHROMIUM || undefined });
  const [page] = profile.pages();
  await page.goto(site);
  const devtools = await profile.newCDPSession(page);
  expect((await devtools.send("Page.getAppManifest")).data).toContain("logpleat");
  expect((await devtools.send("Page.getInstallabilityErrors")).installabilityErrors).toEqual([]);
  await profile.close();
});

test("the command's link and file open as the page's do, masked alike", async ({ viewer, recipient, site }, info) => {
  const log = `password=rye4Life\n${OVEN}`;
  const run = (...more: string[]) =>
    execFileSync(COMMAND, [...more, "--name", "oven.log", "-"], {
      input: log,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 1 << 26,
    });
  await viewer.open(log, "oven.log");
  const link = run("link", "--base", site).trim();
  expect(link).toBe((await viewer.link()).replace(/&at=\w+/, ""));
  writeFileSync(info.outputPath("log.html"), run("html"));
  const fromFile = await recipient(pathToFileURL(info.outputPath("log.html")).href);
  expect(await fromFile.screen()).toEqual(await (await recipient(link)).screen());
  await fromFile.scroller.press("Home");
  await expect(fromFile.line(1)).toContainText("password=MASKED-1");
});
