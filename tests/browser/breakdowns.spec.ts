import AxeBuilder from "@axe-core/playwright";

import { zip } from "./support/archives";
import { lines, logfmt, word } from "./support/logs";
import { expect, test } from "./support/viewer";

/** 300 requests of three pods. Those of web-2 fail from the middle on, and one takes very long. */
const PODS = lines(300, (n) => {
  const fails = n % 3 === 2 && n >= 150;
  const fields = `pod=web-${n % 3} status=${fails ? 503 : 200} took=${n === 200 ? "9s" : `${10 + (n % 50)}ms`}`;
  return logfmt(n, fails ? "error" : "info", fails ? "Oven is off" : "Sold a loaf").replace("\n", ` ${fields}\n`);
});

test.beforeEach(({ viewer }) => viewer.open(PODS));

test("clicks build a breakdown that sorts, filters, copies and travels in a link", async ({ viewer, page, recipient }) => {
  await viewer.clipboard();
  await page.getByRole("tab", { name: "Fields" }).click();
  await viewer.button("Break down by pod").click();
  await viewer.button("Measure took").click();
  await expect(viewer.search).toHaveValue("| count, share, p50(took), p95(took), max(took) by pod");
  await viewer.button("max(took)").click();
  const rows = page.locator(".breakdown tbody tr");
  await expect(rows.first()).toHaveText(/web-2\s*100\s*33.3%\s*35 ms\s*57 ms\s*9 s/);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await viewer.button("Copy CSV").click();
  await expect.poll(() => viewer.clipboard()).toMatch(/^"pod","count".*\n"web-2",100,.*,9000\n/);
  await rows.first().click();
  await expect(viewer.extent).toContainText("100 of 300 lines");
  await expect((await recipient(await viewer.link())).page.locator(".breakdown tbody tr")).toHaveText([/web-2/]);
});

test("a pipeline is typed with completion, and a wrong one is explained", async ({ viewer, page }) => {
  await viewer.search.pressSequentially("status>=500 | cou");
  await viewer.keys("ArrowDown", "Enter");
  await viewer.search.pressSequentially("po");
  await viewer.keys("ArrowDown", "Enter");
  await expect(viewer.search).toHaveValue("status>=500 | count by pod");
  await expect(page.locator(".breakdown tbody tr")).toHaveText([/web-2\s*50/]);
  await expect(viewer.extent).toContainText("50 of 300 lines");
  await expect(viewer.line(153)).toBeVisible();
  await expect(page.getByRole("grid")).not.toContainText("matches");
  await viewer.search.fill("| p95 by pod ");
  await expect(viewer.alert).toContainText("Name a field");
  await expect(page.locator(".breakdown")).toHaveCount(0);
});

test("a click on a chart's spike goes to its line", async ({ viewer, page }) => {
  await viewer.search.fill("| chart took by pod");
  await expect(page.locator(".legend span")).toHaveCount(3);
  await expect(page.locator(".scale-ends")).toContainText("9 s");
  const width = await page.locator(".plot").evaluate((plot) => plot.getBoundingClientRect().width);
  const paths = await page.locator(".plot .dots").evaluateAll((all) => all.map((dots) => dots.getAttribute("d")));
  const peak = /M([\d.]+) 0\.0h/.exec(paths.join(""))?.[1];
  await page.locator(".plot").click({ position: { x: (width * Number(peak)) / 100, y: 2 } });
  await viewer.expectCursor(201);
});

test("the lists and the histogram follow the filter, and say what is different", async ({ viewer, page }) => {
  await viewer.search.fill("time>=10:04");
  await viewer.keys("Control+Enter");
  await expect(page.locator(".histogram .faint")).toBeVisible();
  await page.getByRole("tab", { name: /Errors/ }).click();
  await expect(page.locator(".pattern")).toHaveText([/^20.*Oven is off.*of 50/s]);
  await page.getByRole("tab", { name: /Repeats/ }).click();
  await expect(page.locator(".pattern .count")).toHaveText(["40", "20"]);
  await page.locator(".chip").click();
  await viewer.button("50 errors").click();
  await page.getByRole("tab", { name: "Fields" }).click();
  await expect(page.getByRole("region", { name: "What is different here" })).toContainText("100% of these are pod=web-2, against 20% elsewhere");
});

test("a word is still followed through all files after Back and after a reload", async ({ viewer, page }) => {
  const file = (name: string, second: number) => lines(5, (n) => logfmt(second + n * 10, "info", `${n === 2 ? "kestrel" : word(n + second)} at the ${name}`));
  await viewer.choose(zip({ "till.log": file("till", 0), "oven.log": file("oven", 3) }));
  await viewer.button("till.log").click();
  const follow = async () => {
    await viewer.line(3).locator(".message").click({ position: { x: 15, y: 8 } });
    await viewer.button("Follow kestrel").click();
    await expect(viewer.rows).toHaveText([/till.log:3.*kestrel/s, /oven.log:3.*kestrel/s]);
  };
  await follow();
  await page.goBack();
  await expect(page.getByRole("heading", { name: "till.log" })).toBeVisible();
  await follow();
  await page.goBack();
  await expect(page.getByRole("heading", { name: "till.log" })).toBeVisible();
  await page.reload();
  await follow();
});

test("a word in plain text is followed through all files, with elapsed times", async ({ viewer, page }) => {
  const file = (name: string, second: number) => lines(5, (n) => logfmt(second + n * 10, "info", `${n === 2 ? "kestrel" : word(n + second)} at the ${name}`));
  await viewer.choose(zip({ "till.log": file("till", 0), "oven.log": file("oven", 3), "door.log": logfmt(1, "info", "shut") }));
  await viewer.button("till.log").click();
  await viewer.line(3).locator(".message").click({ position: { x: 15, y: 8 } });
  await viewer.button("Follow kestrel").click();
  await expect(viewer.rows).toHaveText([/till.log:3.*kestrel/s, /\+3.*oven.log:3.*kestrel/s]);
  await page.locator(".chip").click();
  await viewer.line(1).locator(".message").click({ position: { x: 50, y: 8 }, modifiers: ["Alt"] });
  await expect(page.locator(".chip")).toHaveText("Only: the");
});

test("a loss is charted by line, and its points are read and followed by keyboard", async ({ viewer, page }) => {
  await viewer.open(lines(90, (n) => `iter ${n}: loss ${n === 41 ? "7.5" : (2 / (n + 1)).toFixed(3)}\n`));
  await viewer.search.fill("| chart loss");
  await expect(page.locator(".breakdown .legend b")).toHaveText("Highest loss");
  await page.locator(".plot").focus();
  await expect(page.locator(".legend output")).toHaveText("7.5 at line 42");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await viewer.keys("ArrowLeft");
  await expect(page.locator(".legend output")).toHaveText("0.049 at line 41");
  await viewer.keys("Enter");
  await viewer.expectCursor(41);
});

test("a drag on the timeline offers what is different there", async ({ viewer, page }) => {
  const box = await page.locator(".histogram").boundingBox();
  if (!box) throw new Error("no histogram");
  await page.mouse.move(box.x + box.width * 0.55, box.y + 5);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * 0.9, box.y + 5, { steps: 4 });
  await page.mouse.up();
  await viewer.button("What is different here?").click();
  await expect(page.getByRole("region", { name: "What is different here" })).toContainText("status=503");
});

test("a chart is drawn on an even axis, though the timeline starts with a break", async ({ viewer, page }) => {
  await viewer.open(lines(200, (n) => logfmt(n < 100 ? n : n + 40_000, "info", n < 100 ? "Mixing" : "Baking")));
  await expect(page.locator(".overlay .break")).toHaveCount(1);
  await viewer.search.fill("| chart count");
  await expect(page.locator(".overlay .break")).toHaveCount(0);
  await expect(page.locator(".plot .dots")).toHaveAttribute("d", /^(M[^M]+){2}$/);
});

test("a table with more groups than it lists is counted again in another order", async ({ viewer, page }) => {
  await viewer.open(lines(10_050, (n) => `level=info msg=Sold order=${n}\n`));
  await viewer.search.fill("| count by order | sort order");
  await expect(page.locator(".breakdown .note")).toHaveText("Only 10,000 of the 10,050 groups are listed.");
  await page.locator(".breakdown .sort").first().click();
  await expect(page.locator(".breakdown tbody th").first()).toHaveText("10049");
});
