import { mkdirSync, writeFileSync } from "node:fs";

import { lines, logfmt, OVEN } from "./support/logs";
import { expect, test } from "./support/viewer";

test("a browser that is too old is told which will do", async ({ browser, site }) => {
  const page = await browser.newPage();
  await page.addInitScript(() => (CSS.supports = () => false));
  await page.goto(site);
  await expect(page.locator("body")).toContainText("It needs Chrome or Edge 123, Firefox 128, Safari 17.5 or later");
  await page.close();
});

test("a dropped file opens, whatever its name", async ({ viewer, page }, info) => {
  writeFileSync(info.outputPath("attachment.cgi"), OVEN);
  await viewer.drop(info.outputPath("attachment.cgi"));
  await viewer.analysed();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("attachment.cgi");
  await expect(viewer.extent).toContainText("461 lines");
});

test("pasted text opens, and one more pasted line is searched for", async ({ viewer }) => {
  await viewer.paste(OVEN);
  await expect(viewer.extent).toContainText("461 lines");
  await viewer.paste("valve");
  await expect(viewer.search).toHaveValue("valve");
  await expect(viewer.line(361).locator("mark")).toHaveText("valve");
});

for (const [title, sign] of [
  ["An operator stuck in a phase", ".bar.open"],
  ["A failed test run", ".row .status.failed"],
  ["A service that turns bad", ".row.best"],
]) {
  test(`the example “${title}” opens, marked as made up`, async ({ viewer, page }) => {
    await viewer.button(new RegExp(title)).click();
    await expect(page.getByRole("heading", { level: 1 })).toContainText("(made up)");
    await expect(page.locator(sign).first()).toBeVisible();
  });
}

test("what is no log is refused with its cause, and the open log stays", async ({ viewer }, info) => {
  await viewer.open(OVEN);
  await viewer.choose("", "nothing.log");
  await expect(viewer.alert).toContainText("“nothing.log”. It is empty");
  await viewer.choose(Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)));
  await expect(viewer.alert).toContainText("binary data");
  mkdirSync(info.outputPath("pods"), { recursive: true });
  await viewer.drop(info.outputPath("pods"));
  await expect(viewer.alert).toContainText("It is a folder with no files");
  await viewer.search.fill("valve");
  await expect(viewer.line(361)).toBeVisible();
});

test("a line of 10 MB shows its head and its tail", async ({ viewer }) => {
  await viewer.open(`first ${"x".repeat(10_000_000)} last\nnext\n`);
  await expect(viewer.line(1)).toContainText(/first x+… 10 MB …x+ last/);
  await expect(viewer.line(2)).toContainText("next");
});

test("a crashed worker is reported and replaced, and the view is kept", async ({ viewer, page }) => {
  await viewer.open(OVEN);
  await viewer.button("1 error").click();
  await page.workers()[0].evaluate(() => reportError(new Error("out of memory")));
  await expect(viewer.alert).toContainText("crashed and was replaced");
  await expect(viewer.extent).toHaveText("1 of 461 lines");
  await viewer.button("100 warnings").click();
  await expect(viewer.extent).toContainText("101 of 461 lines");
});

test("a long read shows rows and progress, can be cancelled, and can be taken up again", async ({ viewer, page }, info) => {
  writeFileSync(info.outputPath("long.log"), lines(1000, (n) => logfmt(n, "info", `tray ${n}`)).repeat(400));
  await viewer.open("the worker is up");
  // A slow disk, so that there is time to press Cancel.
  await page.workers()[0].evaluate(() => {
    const { slice } = Blob.prototype;
    Blob.prototype.slice = function (start = 0, end = 0) {
      for (const until = Date.now() + (end - start) / 5000; Date.now() < until; );
      return slice.call(this, start, end);
    };
  });
  await viewer.drop(info.outputPath("long.log"));
  await expect(viewer.line(1)).toContainText("tray 0");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await page.getByRole("contentinfo").getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByText(/Stopped after .* The rest is not shown/)).toBeVisible();
  await viewer.button("Read it all").click();
  await expect(viewer.extent).toContainText("400,000 lines");
});

test("markup in a log and in its name stays text", async ({ viewer, page }) => {
  const markup = "<img src=//elsewhere.invalid/x onerror=document.title=1><script>1</script>";
  await viewer.open(`[It] ${markup}\n${lines(16, (n) => logfmt(n, "warn", markup))}${logfmt(17, "info", markup)}`, `${markup}.log`);
  await viewer.line(18).locator(".message").click();
  for (const place of ["h1", ".entry", ".bar", ".row.section", ".row.fold", ".row.line", ".detail pre"]) {
    await expect(page.locator(place).first()).toContainText(markup);
  }
  await page.getByRole("tab", { name: /Repeats/ }).click();
  await page.locator(".pattern .only").click();
  await expect(page.locator(".chip")).toContainText(markup);
  await expect(page.locator("img, .workspace script")).toHaveCount(0);
});
