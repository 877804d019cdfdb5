import { distinct } from "./support/logs";
import { expect, test, type Viewer } from "./support/viewer";

const LOG = distinct(20);

async function noteOnLines(viewer: Viewer): Promise<void> {
  await viewer.open(LOG);
  await viewer.keys("j", "j", "J", "J", "M");
  await viewer.page.getByLabel("Note on lines 2 to 4").fill("<b>look</b> here");
  await viewer.keys("Enter");
  await expect(viewer.line(2)).toContainText("<b>look</b> here");
}

test("marks are listed, kept for that log alone, and carried in links and the summary", async ({ viewer, page, site, recipient }) => {
  await noteOnLines(viewer);
  await expect(page.locator(".strip .mark")).toHaveAttribute("d", /M/);
  await expect((await recipient(await viewer.link())).line(4)).toHaveClass(/marked/);
  await viewer.share("Summary");
  await expect(page.locator(".preview")).toContainText("lines 2 to 4: <b>look</b> here");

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
  await page.getByRole("tab", { name: "Marks" }).click();
  await viewer.button("Forget everything stored").click();
  await viewer.button("Forget all logs and their marks too?").click();
  await expect(page.locator(".marked")).toHaveCount(0);
  expect(await page.evaluate(() => Object.keys(localStorage))).toEqual(["another page"]);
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
