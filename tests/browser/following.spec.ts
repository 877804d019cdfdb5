import { appendFileSync, openSync, renameSync, truncateSync, writeFileSync, writeSync } from "node:fs";

import type { Page, Route } from "@playwright/test";

import { folder } from "./support/archives";
import { test } from "./support/command";
import { lines, logfmt, OVEN, word } from "./support/logs";
import { listen } from "./support/server";
import { expect } from "./support/viewer";

/** Lines `from + 1` to `to`, which do not fold. */
function span(from: number, to: number): string {
  return lines(to - from, (n) => logfmt(from + n, "info", `${word(from + n)} ${"and ".repeat((from + n) % 7)}so on`));
}

test("a file is followed through a half line, a rotation and a truncation", async ({ served, page }, info) => {
  const path = info.outputPath("oven.log");
  writeFileSync(path, span(0, 100));
  const { viewer } = await served("-f", path);
  const bar = page.locator(".live-bar");
  await expect(viewer.line(100)).toBeInViewport();
  appendFileSync(path, span(100, 200) + "time=2024-03-01T10:03:20Z level=fatal msg=\"Gas val");
  await expect(viewer.line(200)).toBeInViewport();
  await expect(bar).toContainText("Following");
  await expect(bar.getByText("A line is half written")).toBeVisible();
  appendFileSync(path, 've closed"\n');
  await expect(viewer.line(201)).toContainText("Gas valve closed");
  await expect(page.locator(".finding").first()).toContainText("Gas valve closed");

  renameSync(path, `${path}.1`);
  await expect(bar).toContainText("moved or removed");
  renameSync(`${path}.1`, path);
  await expect(bar).not.toContainText("moved or removed");

  await viewer.button("Pause").click();
  renameSync(path, `${path}.1`);
  appendFileSync(`${path}.1`, span(201, 205));
  writeFileSync(path, span(205, 209));
  await viewer.button("Resume").click();
  await expect(bar).toContainText("rotated after line 205.");
  appendFileSync(`${path}.1`, span(209, 210));
  await expect(viewer.line(210)).toContainText(word(209));
  writeFileSync(path, span(210, 212));
  await expect(viewer.line(212)).toContainText(word(211));
  await page.reload();
  await expect(viewer.extent).toContainText("212 lines");
  await expect(bar).toContainText("truncated or replaced after line 210.");
});

test("scrolling up holds the place and counts what is new, and Pause holds the log", async ({ served, page }) => {
  const { viewer, command } = await served();
  command.stdin.write(span(0, 300));
  await expect(viewer.line(300)).toBeInViewport();
  await viewer.scroller.hover();
  await page.mouse.wheel(0, -2000);
  await expect(viewer.line(300)).toHaveCount(0);
  const reading = await viewer.screen();
  command.stdin.write(span(300, 340));
  await expect(viewer.button("40 new lines")).toBeVisible();
  expect(await viewer.screen()).toEqual(reading);
  await viewer.button("40 new lines").click();
  await expect(viewer.line(340)).toBeInViewport();

  await viewer.button("Pause").click();
  const answered = page.waitForResponse(/feed/);
  command.stdin.write(span(340, 350));
  await (await answered).finished();
  await viewer.screen();
  await expect(viewer.extent).toContainText("340 lines");
  await viewer.button("Resume").click();
  await expect(viewer.line(350)).toBeInViewport();
});

test("a filter and a breakdown keep up, and the end of the pipe gives what the file gives", async ({ served, recipient, site, page }) => {
  const { viewer, command } = await served();
  const half = OVEN.indexOf("Gas valve") + 3;
  command.stdin.write(OVEN.slice(0, half));
  await expect(viewer.extent).toContainText("360 lines");
  await viewer.search.fill("level>=warn | count by level");
  await viewer.search.press("Enter");
  command.stdin.write(OVEN.slice(half, -1));
  await expect(page.locator(".breakdown tbody tr").first()).toContainText(/warn\s*99/);
  command.stdin.end();
  await expect(page.locator(".live-bar")).toContainText("The input has ended");
  await expect(page.locator(".breakdown tbody tr").first()).toContainText(/warn\s*100/);

  const whole = await recipient(site);
  await expect(whole.page.getByRole("heading", { name: "Drop a log here" })).toBeVisible();
  await whole.open(OVEN);
  await expect(page.locator(".finding .sentence")).toHaveText(await whole.page.locator(".finding .sentence").allTextContents());
});

test("failed requests lose and repeat no line, and a command that is stopped is said to have broken off", async ({ served, page }) => {
  const { viewer, command } = await served();
  const [bar, warning] = [page.locator(".live-bar"), page.getByText("What could be read is shown")];
  command.stdin.write(span(0, 5));
  await expect(viewer.line(5)).toBeVisible();
  // One request is aborted, and the next one is held.
  const retry = new Promise<Route>((resolve) => void page.route(/feed/, resolve, { times: 1 }));
  await page.route(/feed/, (route) => route.abort(), { times: 1 });
  command.stdin.write(span(5, 6));
  await expect(bar).toContainText("Reconnecting");
  command.stdin.write(span(6, 10));
  await (await retry).continue();
  await expect(viewer.line(10)).toContainText(word(9));
  await expect(bar).not.toContainText("Reconnecting");

  command.kill();
  await expect(bar).toContainText(/Following has stopped.*command has ended/);
  await expect(warning).toContainText("broke off");
  await expect(viewer.extent).toContainText("10 lines");
});

test("a pipe that is stored in several parts comes back whole after a reload", async ({ served, page }) => {
  const { viewer, command } = await served();
  command.stdin.write(span(0, 1));
  await expect(viewer.line(1)).toBeVisible();
  command.stdin.write(lines(100, (n) => logfmt(n, "info", "x".repeat(90_000))) + span(101, 102));
  await expect(viewer.line(102)).toContainText(word(101));
  await page.reload();
  await expect(viewer.line(102)).toContainText(word(101));
});

test("a folder opens at its verdict, and another origin can read nothing", async ({ served, page }, info) => {
  const crash = (second: number, error: string) => logfmt(second, "info", "Serving") + logfmt(second + 4, "fatal", error);
  const refused = "cannot connect to the database: connection refused";
  const files = { "web/1.log": crash(10, refused), "web/2.log": crash(11, refused), "db.log": crash(1, "No space left on device"), "pod.yaml": "kind: Pod\n" };
  const { viewer, address } = await served(folder(info.outputPath("cluster"), files));
  const findings = page.locator(".bundle-finding");
  await expect(page.getByRole("heading", { name: "What stands out", exact: true })).toBeVisible();
  await expect(findings).toHaveCount(2);
  await expect(findings.filter({ hasText: refused })).toContainText(/web\/1\.log.*web\/2\.log/);
  await expect(findings.filter({ hasText: "No space" })).toContainText("earliest");
  await expect(page.getByText("Configuration and manifests")).toBeVisible();
  await viewer.button("db.log, line 2").click();
  await expect(viewer.line(2)).toContainText("No space left");

  const other = await listen((_, response) => response.writeHead(200, { "content-type": "text/html" }).end("<title>Other</title>"));
  await page.goto(other.origin);
  expect(await page.evaluate((address) => fetch(`${address}file/0`).then(() => "read", () => "refused"), address)).toBe("refused");
  expect((await page.request.get(`${address}file/0`, { headers: { origin: other.origin } })).status()).toBe(403);
  expect((await page.request.get(new URL("/file/0", address).href)).status()).toBe(403);
  other.close();
});

test("the hosted page follows a dropped file, through a truncation during Pause", async ({ viewer, page }, info) => {
  const path = info.outputPath("oven.log");
  const writer = openSync(path, "w");
  writeSync(writer, span(0, 50));
  await viewer.drop(path);
  await viewer.button("Follow").click();
  await expect(page.locator(".live-bar")).toContainText("Following");
  writeSync(writer, span(50, 100));
  await expect(viewer.line(100)).toBeInViewport();

  await viewer.button("Pause").click();
  writeSync(writer, span(100, 120));
  await threeLooksAtTheFile(page);
  truncateSync(path);
  // The writer does not append, so it leaves a hole.
  writeSync(writer, span(120, 125));
  await viewer.button("Resume").click();
  await expect(page.locator(".live-bar")).toContainText("truncated or replaced after line 120.");
  await expect(viewer.line(125)).toContainText(word(124));
});

async function threeLooksAtTheFile(page: Page): Promise<void> {
  await page.evaluate(() => new Promise<void>((resolve) => {
    const getFile = FileSystemFileHandle.prototype.getFile;
    let looks = 0;
    FileSystemFileHandle.prototype.getFile = function () {
      if (++looks === 3) resolve();
      return getFile.call(this);
    };
  }));
}

test("the order of the repeats and the breakdown's menus stay while a log grows", async ({ served, page }, info) => {
  const path = info.outputPath("oven.log");
  const sales = (from: number) => Array.from({ length: 50 }, (_, n) => `level=info msg=Sold pod=web-${n % 3} order=${from + n}\n`).join("");
  writeFileSync(path, sales(0));
  const { viewer } = await served("-f", path);
  await page.getByRole("tab", { name: "Repeats" }).click();
  await page.getByLabel("Sort by").selectOption("rarity");
  await viewer.search.fill("| count");
  await expect(page.getByLabel("Group by")).toContainText("pod");
  appendFileSync(path, sales(50));
  await expect(page.locator(".pattern .count")).toHaveText(["100"]);
  await expect(page.getByLabel("Sort by")).toHaveValue("rarity");
  await expect(page.getByLabel("Group by")).toContainText("pod");
});
