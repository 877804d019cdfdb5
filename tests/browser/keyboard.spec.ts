import { example, OVEN } from "./support/logs";
import { expect, test } from "./support/viewer";

test.beforeEach(({ viewer }) => viewer.open(OVEN));

test("keys go to rows, errors, sections, findings and hits, and fold and unfold", async ({ viewer, page }) => {
  const steps: [string, number][] = [["E", 361], ["j", 362], ["S", 361], ["S", 61], ["s", 361], ["k", 360], ["f", 362]];
  for (const [key, line] of steps) {
    await viewer.keys(key);
    await viewer.expectCursor(line);
  }
  await viewer.keys("/");
  await viewer.search.fill('"crust is 7"');
  await viewer.keys("Escape");
  await viewer.expectCursor(76);
  await viewer.keys("n");
  await viewer.expectCursor(202);
  await viewer.keys("N");
  await viewer.expectCursor(76);
  await viewer.keys("h");
  await expect(viewer.line(76)).toHaveCount(0);
  await viewer.keys("l");
  await expect(viewer.line(64)).toBeVisible();
  await viewer.keys("?");
  await expect(page.getByRole("dialog")).toContainText("Next or previous finding");
  await viewer.keys("Escape");
  await expect(viewer.scroller).toBeFocused();
});

test("each pane is one tab stop, and the arrows move inside it", async ({ viewer, page }) => {
  await viewer.open(example("stuck-operator.log"));
  await viewer.button("Timeline").click();
  await viewer.button("Share").focus();
  const panes: string[] = [];
  while (panes.at(-1) !== "scroller" && panes.length < 20) {
    await viewer.keys("Tab");
    const panels = ".findings, .tabs, .tab-panel, .splitter, .timeline header, .lanes, .chart, .toolbar, .scroller";
    panes.push(await page.evaluate((panels) => document.activeElement?.closest(panels)?.classList[0] ?? "axis", panels));
  }
  expect(panes).toEqual(["findings", "tabs", "tab-panel", "splitter", "axis", "chart", "lanes", "toolbar", "scroller"]);
  await viewer.open(OVEN);
  await page.getByRole("treeitem").first().focus();
  await viewer.keys("ArrowDown", "ArrowDown", "Enter");
  await viewer.expectCursor(361);
});
