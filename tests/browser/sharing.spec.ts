import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { example, lines, logfmt, OVEN, word } from "./support/logs";
import { expect, test, type Viewer } from "./support/viewer";

/** Leaves the log with a filter, an open fold, a search and a selection, somewhere in its middle. */
async function explore(viewer: Viewer): Promise<string[]> {
  await viewer.view("Only info");
  await viewer.search.fill("is 70 mm");
  await viewer.line(202).locator(".number").click();
  await viewer.line(205).locator(".number").click({ modifiers: ["Shift"] });
  await expect(viewer.page.locator(".rows .selected")).toHaveCount(4);
  return viewer.screen();
}

test("a link with the log inside shows the same rows, also after a reload", async ({ viewer, recipient, page }) => {
  await viewer.open(OVEN, "oven.log");
  const rows = await explore(viewer);
  const link = await viewer.link();
  await expect(page.getByRole("dialog")).toContainText(/The link contains all 461 lines.*fits chat, Jira and GitHub/);
  const teammate = await recipient(link);
  expect(await teammate.screen()).toEqual(rows);
  await expect(teammate.page.locator(".rows .selected")).toHaveCount(4);
  await expect(teammate.search).toHaveValue("is 70 mm");
  await teammate.button("1 error").click();
  await expect(teammate.page).toHaveURL(/level=error,info.*&log=/);
  await teammate.page.reload();
  await expect(teammate.extent).toContainText("361 of 461 lines");
});

test("an excerpt has the same rows under the same numbers, with its gaps shown", async ({ viewer, recipient }) => {
  await viewer.open(OVEN);
  await explore(viewer);
  const selected = await viewer.page.locator(".rows .selected").allInnerTexts();
  const teammate = await recipient(await viewer.link("lines 202 to 205"));
  await expect(teammate.page.getByRole("note")).toContainText("This is an excerpt: 8 of 461 lines");
  await expect(teammate.extent).toHaveText("360 of 461 lines");
  expect(await teammate.page.locator(".line").allInnerTexts()).toEqual(expect.arrayContaining(selected));
  await teammate.page.locator(".chip").first().click();
  // The other four lines are the evidence of the findings.
  const gaps = async () => (await teammate.page.locator(".gap .message").allInnerTexts()).map((gap) => parseInt(gap));
  await expect.poll(async () => (await gaps()).reduce((sum, lines) => sum + lines)).toBe(461 - 8);
});

test("a log too long for a link gives way to an excerpt, and one can fit in chat", async ({ viewer, recipient, page }) => {
  let seed = 1;
  const noise = () => (seed = (seed * 48271) % 2147483647).toString(36);
  await viewer.open(lines(9000, (n) => `tray ${n} 0${lines(24, noise)}\n`) + lines(400, () => `${word(seed)} ${lines(3, noise)}\n`));
  await viewer.link();
  await expect(page.getByLabel("What it holds")).toHaveValue("what fits in GitHub");
  const link = await viewer.link("what fits in Slack");
  expect(link.length).toBeLessThan(4000);
  await expect((await recipient(link)).page.locator(".gap").first()).toContainText("part of a fold (8,999 like line 1)");
});

test("a view-only link made from a masked link accepts the real file", async ({ viewer, recipient }) => {
  const log = logfmt(0, "info", "password=rye4Life") + OVEN;
  await viewer.open(log, "oven.log");
  const teammate = await recipient(await viewer.link());
  await teammate.search.fill("valve");
  const owner = await recipient(await teammate.link("no lines: they have the file"));
  await owner.open(OVEN);
  await expect(owner.alert).toContainText("not the log");
  await owner.open(log);
  await expect(owner.search).toHaveValue("valve");
});

test("a view-only link waits for the same file, and points out another", async ({ viewer, recipient }) => {
  await viewer.open(OVEN, "oven.log");
  const rows = await explore(viewer);
  const link = await viewer.link("no lines: they have the file");
  expect(link.length).toBeLessThan(250);
  const teammate = await recipient(link);
  await expect(teammate.page.getByRole("heading", { name: /Drop “oven.log” \(\d+ KB\) here/ })).toBeVisible();
  await teammate.open(OVEN.replace("Gas", "Air"));
  await expect(teammate.alert).toContainText("This is not the log that the link was made for");
  await teammate.open(OVEN.replaceAll("\n", "\r\n"), "renamed.txt");
  expect(await teammate.screen()).toEqual(rows);
  await expect(teammate.alert).toHaveCount(0);
});

test("the HTML file works from disk, offline, and can make another", async ({ viewer, recipient }, info) => {
  await viewer.open(OVEN, "</script><img src=x>.log");
  const rows = await explore(viewer);
  await viewer.share();
  await expect(viewer.page.getByRole("dialog")).toContainText("on localhost, so teammates cannot open a link");
  const teammate = await recipient(pathToFileURL(await viewer.download("Page", info.outputPath("1.html"))).href);
  expect(await teammate.screen()).toEqual(rows);
  await expect(teammate.page.getByRole("heading", { level: 1 })).toHaveText("</script><img src=x>.log");
  await teammate.view("Raw lines");
  await expect(teammate.page).toHaveURL(/raw=1/);
  const rawRows = await teammate.screen();
  await teammate.page.reload();
  expect(await teammate.screen()).toEqual(rawRows);
  const third = await recipient(pathToFileURL(await teammate.download("Page", info.outputPath("2.html"))).href);
  expect(await third.screen()).toEqual(rawRows);
});

test("a hosted address replaces localhost in links, and is remembered", async ({ viewer, page, site }) => {
  await viewer.open(OVEN);
  await viewer.share();
  await page.getByLabel("Hosted address").fill("logs.example/view/");
  await page.keyboard.press("Enter");
  await page.goto(site);
  await viewer.open(OVEN);
  expect(await viewer.link()).toMatch(/^https:\/\/logs\.example\/view\/#v=1&/);
});

test("the text is copied and the shown lines are downloaded", async ({ viewer, page, context }, info) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await viewer.open(OVEN);
  await viewer.button("1 error").click();
  await viewer.share("Text");
  await viewer.button("Copy as text").click();
  await expect(page.getByText("Copied")).toBeVisible();
  const error = logfmt(1205, "error", "Gas valve closed");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(`\n361: ${error}`);
  expect(readFileSync(await viewer.download("Text", info.outputPath("lines")), "utf8")).toBe(error);
});

test("a masked value reaches nobody, in the log, its title or the view", async ({ viewer, recipient, page }, info) => {
  const secret = "rye4Life";
  await viewer.open(`[It] uses ${secret}\npassword=${secret} token=public-7 from 10.0.0.7 for Acme\n`, `${secret}.log`);
  await viewer.search.fill(secret);
  await viewer.share();
  await expect(page.getByRole("heading", { name: "2 values masked" })).toBeVisible();
  await page.getByRole("checkbox", { name: /public-7/ }).uncheck();
  await page.getByRole("checkbox", { name: "IP addresses" }).check();
  await page.getByLabel("Your own pattern").fill("acme");
  await page.keyboard.press("Enter");
  const [link, file] = [await viewer.link(), await viewer.download("Page", info.outputPath("masked.html"))];
  expect(link + (await viewer.link("no lines: they have the file")) + readFileSync(file, "utf8")).not.toContain(secret);
  for (const address of [link, pathToFileURL(file).href]) {
    const teammate = await recipient(address);
    await teammate.view("Raw lines");
    await expect(teammate.page.locator(".line .message")).toHaveText([
      "[It] uses MASKED-1",
      "password=MASKED-1 token=public-7 from MASKED-IP-3 for MASKED-4",
    ]);
    await expect(teammate.search).toHaveValue("MASKED-1");
    await expect(teammate.page).toHaveTitle("MASKED-1.log · logpleat");
    await expect(teammate.page.getByRole("note")).toHaveText("The sender masked 3 values.");
  }
});

test("the address bar holds the view but not the log, and Back undoes jumps", async ({ viewer, page }) => {
  await viewer.open(OVEN);
  const top = await viewer.screen();
  await page.locator(".entry", { hasText: "Oven is cold" }).click();
  await expect(page).toHaveURL(/#v=1&size=\d+&name=attachment&at=\w+&open=361s0&fp=\w{16}$/);
  const end = await viewer.screen();
  await viewer.line(361).locator(".number").click();
  await expect(page).toHaveURL(/sel=361&/);
  await page.goBack();
  await page.goBack();
  await expect.poll(() => viewer.screen()).toEqual(top);
  await page.goForward();
  await expect.poll(() => viewer.screen()).toEqual(end);
  await viewer.open(example("failed-tests.log"));
  await page.goBack();
  await expect.poll(() => viewer.screen()).toEqual(end);
});

test("a view lands on its place in a log that takes a while to read", async ({ viewer, recipient }) => {
  const log = lines(400_000, (n) => `${n + 1} loaves baked\n`);
  await viewer.open(log);
  await viewer.search.fill("300000 loaves");
  await expect(viewer.line(300_000)).toBeVisible();
  const rows = await viewer.screen();
  const teammate = await recipient(await viewer.link("no lines: they have the file"));
  await teammate.open(log);
  await expect.poll(() => teammate.screen()).toEqual(rows);
});

test("each kind of bad link has its own message, and the open log stays", async ({ viewer, page }) => {
  await viewer.open(OVEN);
  const link = await viewer.link();
  await page.keyboard.press("Escape");
  const bomb = readFileSync(new URL("../frozen/too-large.link", import.meta.url), "utf8").trim();
  for (const [bad, message] of [
    [link.slice(0, -100), "was cut short"],
    [link.slice(0, -100) + "A".repeat(100), "is damaged"],
    [link.replace("v=1", "v=2"), "a newer logpleat"],
    [link.replace(/#.*/, `#${bomb}`), "unpacks to over 64 MB"],
  ]) {
    await page.goto(bad);
    await expect(viewer.alert).toContainText(message);
    await expect(viewer.extent).toContainText("461 lines");
  }
});
