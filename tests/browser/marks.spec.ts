import { distinct } from "./support/logs";
import { listen } from "./support/server";
import { expect, test, type Viewer } from "./support/viewer";

const LOG = distinct(20);

async function noteOnLines(viewer: Viewer): Promise<void> {
  await viewer.open(LOG);
  await viewer.keys("j", "j", "J", "J", "M");
  await viewer.page.getByLabel("Note on lines 2 to 4").fill("<b>look</b> here");
  await viewer.keys("Enter");
  await expect(viewer.line(2)).toContainText("<b>look</b> here");
}

test("marks are listed, kept for that log alone, and carried in links and the comment", async ({ viewer, page, site, recipient }) => {
  await noteOnLines(viewer);
  await expect(page.locator(".strip .mark")).toHaveAttribute("d", /M/);
  await expect((await recipient(await viewer.link())).line(4)).toHaveClass(/marked/);
  await expect(await viewer.comment()).toHaveValue(/lines 2 to 4: <b>look<\/b> here/);

  await page.goto(site);
  await viewer.open(distinct(21));
  await expect(page.locator(".marked")).toHaveCount(0);
  await viewer.open(LOG, "the same under another name");
  await page.getByRole("tab", { name: "Marks" }).click();
  await expect(page.locator(".entry")).toContainText("<b>look</b> here");
  await viewer.button("Remove the mark on lines 2 to 4").click();
  await expect(page.locator(".marked")).toHaveCount(0);
});

test("one control forgets all that this page stored, and nothing else", async ({ viewer, page }) => {
  await noteOnLines(viewer);
  await viewer.search.fill("so");
  await viewer.keys("Enter");
  await page.evaluate(() => localStorage.setItem("another page", "1"));
  await (await viewer.menu("Forget everything stored")).click();
  await viewer.button("Forget all logs and their marks too?").click();
  await expect(page.locator(".marked")).toHaveCount(0);
  expect(await page.evaluate(() => Object.keys(localStorage))).toEqual(["another page"]);
});

test("a changed note and a reply stand beside the reader's own, and nothing removed comes back", async ({ viewer, page, recipient }) => {
  const long = `because ${"of this ".repeat(80)}and that`;
  await viewer.open(LOG);
  await viewer.note(2, "why?");
  const first = await viewer.link();
  const other = await recipient(first);
  await other.note(2, long);
  const reply = await other.link();
  for (const address of [reply, "about:blank", reply]) await page.goto(address);
  await expect(viewer.line(2).locator(".note")).toHaveText(["why?", long]);
  await expect(await viewer.comment()).toHaveValue(new RegExp(`line 2: why\\?[^]*line 2: ${long}`));
  await viewer.keys("Escape");
  await page.getByRole("tab", { name: "Marks" }).click();
  await viewer.button("Write a note on line 2").last().click();
  await page.getByLabel("Note on line 2", { exact: true }).fill("settled");
  await viewer.keys("Enter");
  await expect(page.locator(".entry .title")).toHaveText(["why?", "settled"]);
  await viewer.line(9).locator(".number").click();
  await viewer.button("Remove the mark on line 2").first().click();
  await page.goBack();
  await expect(viewer.line(9)).not.toHaveClass(/selected/);
  await expect(page.locator(".row .note")).toHaveText(["settled"]);
  for (const address of ["about:blank", first]) await page.goto(address);
  await expect(page.locator(".row .note")).toHaveText(["settled"]);
});

test.describe("a log from a URL", () => {
  test.use({ fetches: true });

  test("keeps its notes when it grows, and does not lend them to another log at that address", async ({ viewer, page, site }) => {
    let content = LOG;
    const host = await listen((_, response) => response.writeHead(200, { "access-control-allow-origin": "*" }).end(content));
    const openAgain = async (now: string) => {
      content = now;
      await page.goto(site);
      await page.getByLabel("URL of a log").fill(`${host.origin}/job.log?signature=rye`);
      await viewer.button("Open URL").click();
      await viewer.analysed();
    };
    await openAgain(LOG);
    await viewer.note(2, "so far");
    // The log is read once more to be recognised later, which ends a moment after the note shows.
    await expect.poll(() => page.evaluate(() => Object.keys(localStorage).join())).toContain("versions");
    await openAgain(distinct(25));
    await expect(viewer.line(2)).toContainText("so far");
    await openAgain(`another run\n${LOG}`);
    await expect(page.locator(".marked")).toHaveCount(0);
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toMatch(/signature|job\.log/);
    host.close();
  });
});

test("the preview stays readable beside many secrets in a low window", async ({ viewer, page }) => {
  await page.setViewportSize({ width: 1366, height: 650 });
  await viewer.open(distinct(20, (n) => ` password=rye4Life${n}x`));
  await viewer.note(2, "look");
  const comment = await viewer.comment();
  await expect(page.locator(".masking li").first()).toBeVisible();
  const preview = await comment.evaluate((preview) => [preview.clientHeight, preview.scrollHeight]);
  expect(preview[0]).toBeGreaterThanOrEqual(Math.min(preview[1], 120));
});

const FAULTS = {
  full: () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  },
  blocked: () => {
    const refuse = () => {
      throw new DOMException("blocked", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get: refuse });
  },
};

for (const [name, fault] of Object.entries(FAULTS)) {
  test(`storage that is ${name} is reported, and marks still work`, async ({ viewer, page }) => {
    await page.addInitScript(fault);
    await page.reload();
    await noteOnLines(viewer);
    await expect(viewer.alert).toContainText("storage is full or blocked");
  });
}
