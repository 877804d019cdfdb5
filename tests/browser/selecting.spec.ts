import { distinct, lines } from "./support/logs";
import { expect, test, type Viewer } from "./support/viewer";

/** Only the ticks in lines 4 to 33 fold. */
const LOG = distinct(203, (n) => (n === 2 ? lines(30, (tick) => `\ntick ${tick}`) : ""));
const range = (first: number, last: number): string => LOG.split("\n").slice(first - 1, last).join("\n") + "\n";

async function expectCopy(viewer: Viewer, text: string): Promise<void> {
  await viewer.keys("ControlOrMeta+c");
  await expect.poll(() => viewer.clipboard()).toBe(text);
}

test.beforeEach(async ({ viewer }) => {
  await viewer.clipboard();
  await viewer.open(LOG);
});

test("lines selected by their numbers are copied, not a word that was selected before", async ({ viewer }) => {
  await viewer.line(1).locator(".message").dblclick({ position: { x: 20, y: 8 } });
  await viewer.line(2).locator(".number").click();
  await viewer.line(35).locator(".number").click({ modifiers: ["Shift"] });
  await expectCopy(viewer, range(2, 35));
});

test("a drag within one screen copies the log's lines, the folded ones too", async ({ viewer, page }) => {
  await viewer.line(2).locator(".message").hover({ position: { x: 30, y: 8 } });
  await page.mouse.down();
  await viewer.line(35).locator(".message").hover({ position: { x: 30, y: 8 } });
  await page.mouse.up();
  await expectCopy(viewer, range(2, 35));
});

test("keys and Shift-click extend from one anchor", async ({ viewer, page }) => {
  await viewer.line(36).locator(".number").click();
  await viewer.keys("Shift+PageDown");
  await expect(page.locator(".chip")).toContainText(/lines 36 to \d\d/);
  await viewer.keys("Home");
  await viewer.line(2).locator(".message").click({ modifiers: ["Shift"] });
  await expectCopy(viewer, range(2, 36));
});

test("a long line, its value and a selection across its hidden middle are copied whole", async ({ viewer, page }) => {
  const value = lines(40_000, (n) => `tray${n},`);
  const line = `level=info msg=baked trays=${value}`;
  await viewer.open(`${line}\n`);
  const expectLength = (text: string) => expect.poll(async () => (await viewer.clipboard()).length).toBe(text.length);
  await viewer.line(1).locator(".message").click();
  await viewer.button("Copy the line").click();
  await expectLength(line);
  await page.getByRole("treeitem").press("y");
  await expectLength(value);
  await page.locator(".detail .written").selectText();
  await viewer.keys("ControlOrMeta+c");
  await expectLength(line);
});
