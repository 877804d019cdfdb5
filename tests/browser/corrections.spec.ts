import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";

import { COMMAND } from "./support/command";
import { lines, logfmt } from "./support/logs";
import { expect, test } from "./support/viewer";

/** Line 8 is the cause, line 41 the first of the noise, and the last line the failure. `seed` changes the values. */
function harbour(seed: number): string {
  const work = (n: number) => logfmt(n, "info", n === 7 ? "Switched to the night crew" : `Loaded crate ${n * seed}`);
  const noise = (n: number) => logfmt(n, "error", `Cannot reach the weather feed at 10.0.${seed}.${n}: connection refused`);
  return lines(40, work) + lines(50, (n) => noise(40 + n) + work(40 + n)) + logfmt(91, "error", "Failed to lower the crane: permission denied");
}

test("the reader's cause and its note lead the panel, the link, the comment, the text and the page", async ({ viewer, page, recipient }, info) => {
  await viewer.open(harbour(1));
  await viewer.line(8).click();
  await viewer.button("This is the cause").click();
  await viewer.button("Say why").click();
  await page.getByLabel("Note on line 8").fill("They have no key");
  await viewer.keys("Enter");
  await expect(page.locator(".findings-body > :first-child")).toContainText(/Cause, marked by you\s*They have no key\s*Switched to the night crew/);
  await expect(await viewer.comment()).toHaveValue(/Cause, marked by the sender.*They have no key[^]*night crew[^]*What stands out/);
  await viewer.share("Text");
  await expect(page.getByLabel("Preview")).toContainText(/Cause, marked by the sender\s*- line 8 They have no key\s*What stands out/);
  for (const address of [await viewer.link(), pathToFileURL(await viewer.download("Page", info.outputPath("log.html"))).href]) {
    const teammate = await recipient(address);
    await expect(teammate.page.locator(".findings-body > :first-child")).toContainText(/Cause, marked by the sender\s*They have no key/);
  }
  await page.reload();
  await expect(page.locator(".own-cause")).toContainText("marked by you");
  await viewer.button("Not the cause").click();
  await expect(page.locator(".own-cause")).toHaveCount(0);
  await expect(viewer.line(8)).toContainText("They have no key");
});

test("a finding that is dismissed or hidden leaves the panel and the comment, until that is undone", async ({ viewer, page, recipient }) => {
  await viewer.open(harbour(1));
  const [findings, noise] = [page.locator("div.finding"), page.locator("div.finding", { hasText: "weather" })];
  await noise.getByRole("button", { name: "Dismiss" }).click();
  await expect(findings).toHaveText([/lower the crane/]);
  await expect(await viewer.comment()).toHaveValue(/crane[^]*1 finding dismissed or hidden by the sender/);
  await expect(await viewer.comment()).not.toHaveValue(/weather/);
  await expect((await recipient(await viewer.link())).page.locator("div.finding")).toHaveText([/lower the crane/]);
  await viewer.keys("Escape");
  await viewer.button("Undo").click();
  await expect(noise).toBeVisible();
  await viewer.line(41).click();
  await viewer.button("Hide them").click();
  await expect(findings).toHaveText([/lower the crane/]);
});

test("a dismissal in a set holds in the next log and in the command", async ({ viewer, page }, info) => {
  await viewer.open(harbour(1));
  await page.locator("div.finding", { hasText: "weather" }).getByRole("button", { name: "Dismiss" }).click();
  await viewer.button("Save for other logs").click();
  await page.getByLabel("Name of the set").fill("Known noise");
  await viewer.keys("Enter");
  const [download] = await Promise.all([page.waitForEvent("download"), viewer.button("Export").click()]);
  await download.saveAs(info.outputPath("sets.json"));
  await viewer.keys("Escape");
  await viewer.open(harbour(2));
  await expect(page.locator("div.finding")).toHaveCount(2);
  await viewer.view("Saved sets");
  await page.getByRole("button", { name: /^Known noise/ }).click();
  await expect(page.locator("div.finding")).toHaveText([/lower the crane/]);
  const printed = execFileSync(COMMAND, ["summary", "--json", "--sets", info.outputPath("sets.json"), "-"], { input: harbour(3), encoding: "utf8" });
  expect((JSON.parse(printed) as { findings: { evidence: number[] }[] }).findings.map((finding) => finding.evidence[0])).toEqual([141]);
});

test("the comment can be edited before it is copied, and is still masked", async ({ viewer }) => {
  await viewer.clipboard();
  await viewer.open(`${harbour(1)}password=hunter2222\n`);
  const comment = await viewer.comment();
  await expect(comment).toHaveValue(/What stands out/);
  await comment.fill("The crane took hunter2222 badly.");
  await viewer.button("Copy bug comment").click();
  await expect.poll(() => viewer.clipboard()).toMatch(/^The crane took MASKED-1 badly\.\n\n\[Open these lines[^]*#v=1/);
  await viewer.button("Write it again").click();
  await expect(comment).toHaveValue(/What stands out/);
});
