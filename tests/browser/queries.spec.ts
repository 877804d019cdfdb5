import { SHOP } from "./support/logs";
import { expect, test } from "./support/viewer";

test.beforeEach(({ viewer }) => viewer.open(SHOP));

test("one box finds or filters by words, levels, nested fields and times", async ({ viewer, page }) => {
  const count = page.getByLabel("Matches");
  const counts = { "level>=warn": 20, "req.status>=500 -ann": 0, "req.took>2s OR (order_id=ord-9 ann)": 5, "time=10:01..10:01:09": 10, '"b was" /sol[d]/': 13 };
  for (const [query, lines] of Object.entries(counts)) {
    await viewer.search.fill(query);
    await expect(count).toHaveText(lines ? new RegExp(`(of )?${lines}( matches)?$`) : "No match");
  }
  await viewer.button("Filter").click();
  await expect(viewer.extent).toHaveText("13 of 200 lines");
});

test("context lines surround what passes, and expand", async ({ viewer, page }) => {
  await viewer.search.fill("order_id=ord-30");
  await viewer.button("Filter").click();
  await page.getByLabel("Context").selectOption("2");
  await expect(viewer.extent).toHaveText("20 of 200 lines");
  await expect(viewer.line(29)).toHaveClass(/context/);
  await viewer.line(79).getByRole("button", { name: "Show some of the 45 lines hidden above" }).click();
  await expect(viewer.extent).toHaveText("30 of 200 lines");
});

test("fields and values are completed, past queries offered, and errors shown in place", async ({ viewer, page }) => {
  await viewer.search.pressSequentially("req.st");
  await expect(page.getByRole("option", { name: "req.status" })).toBeVisible();
  await viewer.keys("ArrowDown", "Enter", "5", "ArrowDown", "Enter");
  await expect(viewer.search).toHaveValue("req.status=503");
  await viewer.keys("Enter");
  await viewer.search.fill("(sold");
  await expect(viewer.alert).toContainText("A parenthesis is never closed");
  await page.reload();
  await viewer.open(SHOP);
  await viewer.search.fill("");
  await viewer.keys("ArrowDown", "Enter");
  await expect(viewer.search).toHaveValue("req.status=503");
});

test("filters are chips, an empty result names the one to blame, and links carry them", async ({ viewer, page, recipient }) => {
  for (const query of ["ann", "sourdough"]) {
    await viewer.search.fill(query);
    await viewer.search.press("Control+Enter");
  }
  await expect(page.locator(".no-rows")).toContainText("“sourdough” hides every line");
  await viewer.button("Remove it").click();
  await expect(page.locator(".chip")).toHaveText(["ann"]);
  await expect((await recipient(await viewer.link())).extent).toHaveText("100 of 200 lines");
});

test("a line's fields are a tree whose values copy, filter, exclude, make columns and follow", async ({ viewer, page }) => {
  await viewer.clipboard();
  await viewer.line(2).locator(".level").click();
  const field = (name: string) => page.getByRole("treeitem").filter({ has: page.locator(".key", { hasText: name }) });
  await expect(field("name")).toHaveAttribute("aria-level", "3");
  await field("name").getByRole("button", { name: "Copy" }).click();
  await expect.poll(() => viewer.clipboard()).toBe("ann");
  await field("took").getByRole("button", { name: "Show as a column" }).click();
  await expect(viewer.line(1).locator(".cell")).toHaveText("2500ms");
  await field("name").getByRole("button", { name: "Only this value" }).click();
  await field("status").getByRole("button", { name: "Exclude this value" }).click();
  await expect(viewer.extent).toHaveText("20 of 200 lines");
  await field("order_id").locator(".id").click();
  await expect(viewer.rows).toHaveCount(4);
});

test("the Fields panel gives the top values of each field", async ({ viewer, page }) => {
  await page.getByRole("tab", { name: "Fields" }).click();
  const values = page.locator(".slot", { hasText: "req.status" }).locator(".value");
  await expect(values).toHaveText(["200×180", "503×20"]);
  await values.last().click();
  await expect(viewer.extent).toHaveText("20 of 200 lines");
});

test("on a small laptop, the query stays in sight beside its buttons", async ({ viewer, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await viewer.open(["error", "warn", "info", "debug"].map((level) => `level=${level} msg=tray\n`.repeat(1500)).join("") + "plain\n");
  await viewer.search.fill("tray");
  await expect(page.getByRole("status", { name: "Matches" })).toContainText("6,000");
  expect((await viewer.search.boundingBox())?.width).toBeGreaterThan(150);
});
