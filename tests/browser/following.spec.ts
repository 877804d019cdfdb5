import { appendFileSync, renameSync, truncateSync, writeFileSync } from "node:fs";

import { folder } from "./support/archives";
import { test } from "./support/command";
import { distinct, lines, logfmt, OVEN, word } from "./support/logs";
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
  appendFileSync(`${path}.1`, span(201, 205));
  writeFileSync(path, span(205, 210));
  await expect(bar).toContainText("rotated");
  await expect(viewer.line(210)).toContainText(word(209));
  writeFileSync(path, span(210, 212));
  await expect(bar).toContainText("truncated");
  await expect(viewer.line(212)).toContainText(word(211));
  await page.reload();
  await expect(viewer.extent).toContainText("212 lines");
});

test("a file that is too large to follow is refused, with what to do instead", async ({ served }, info) => {
  const path = info.outputPath("oven.log");
  writeFileSync(path, OVEN);
  truncateSync(path, 410_000_000);
  const { viewer } = await served("-f", path);
  await expect(viewer.alert).toContainText(/too much to follow.*tail -f/);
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

test("a command that is stopped is said to have broken off", async ({ served, page }) => {
  const { viewer, command } = await served();
  command.stdin.write(distinct(5));
  await expect(viewer.line(5)).toBeVisible();
  command.kill();
  await expect(page.locator(".live-bar")).toContainText("broke off");
  await expect(viewer.line(5)).toBeVisible();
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

test("the hosted page follows a dropped file", async ({ viewer }, info) => {
  const path = info.outputPath("oven.log");
  writeFileSync(path, span(0, 50));
  await viewer.drop(path);
  await viewer.button("Follow").click();
  await expect(viewer.page.locator(".live-bar")).toContainText("Following");
  appendFileSync(path, span(50, 120));
  await expect(viewer.line(120)).toBeInViewport();
  writeFileSync(path, span(120, 125));
  await expect(viewer.page.locator(".live-bar")).toContainText("truncated");
  await expect(viewer.line(125)).toContainText(word(124));
});
