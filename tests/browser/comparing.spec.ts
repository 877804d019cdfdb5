import { readFileSync } from "node:fs";
import { join } from "node:path";

import AxeBuilder from "@axe-core/playwright";
import type { FileChooser } from "@playwright/test";

import { zip, type Files } from "./support/archives";
import { ROOT } from "./support/server";
import { expect, test, type Viewer } from "./support/viewer";

const run = (name: string): string => join(ROOT, "tests/runs", `${name}.log`);

async function compare(viewer: Viewer, bad: string, good: Parameters<FileChooser["setFiles"]>[0]): Promise<void> {
  await viewer.drop(run(bad));
  await viewer.analysed();
  const [chooser] = await Promise.all([viewer.page.waitForEvent("filechooser"), viewer.button("Compare with a good run").click()]);
  await chooser.setFiles(good);
}

test("a failing run shows what is new, gone and changed, and folds the rest away", async ({ viewer, page }) => {
  await compare(viewer, "unittest-bad", run("unittest-good"));
  const region = (name: string) => page.getByRole("region", { name, exact: true });
  await expect(region("Where the runs part")).toContainText(/store=postgres.*store=sqlite/s);
  await expect(region("Gone")).toContainText("The refund is settled");
  await expect(region("More or less often")).toContainText("×2 → ×30");
  await expect(region("What stands out")).toContainText(/test_refunds.*no such message.*ledger is locked/s);
  await region("New values").getByRole("button", { name: /200 → 503/ }).click();
  await viewer.expectCursor(37);

  await viewer.button("Fold away what the good run says too").click();
  await expect(viewer.line(38)).toContainText("ledger");
  const shared = page.locator(".line", { hasText: "Asking for the refund" });
  await expect(shared).toHaveCount(0);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  }
  await viewer.button("Stop comparing").click();
  await expect(shared.first()).toBeVisible();
  await expect(region("What stands out")).not.toContainText("good run");
});

test("tests stand side by side", async ({ viewer, page }) => {
  await compare(viewer, "cargo-bad", run("cargo-good"));
  const sections = page.getByRole("region", { name: "Sections" });
  await expect(sections.getByRole("button", { name: /prices_a_basket/ })).toContainText("passed → failed");
  await expect(sections).not.toContainText("mixes_dough");
  await viewer.button("All sections").click();
  await expect(sections).toContainText("mixes_dough");
});

test("two healthy runs show nothing", async ({ viewer, page }) => {
  await compare(viewer, "cargo-good-again", run("cargo-good"));
  await expect(page.getByText("The runs say the same")).toBeVisible();
});

test("a good run that is no log is refused, and the open log stays", async ({ viewer, page }) => {
  await compare(viewer, "cargo-bad", { name: "blank", mimeType: "text/plain", buffer: Buffer.from("") });
  await expect(viewer.alert).toContainText("Could not compare with “blank”. It is empty");
  await expect(page.getByRole("tab", { name: "Compare" })).toHaveCount(0);
  await expect(viewer.extent).toContainText("29 lines");
});

test("the example pair opens compared", async ({ viewer, page }) => {
  await viewer.button(/A bad run beside a good one/).click();
  await expect(page.getByRole("region", { name: "Where the runs part" })).toContainText(/3\.8\.2.*4\.0\.0/s);
});

test("what is new is shared as an excerpt, and the summary has the differences but no text of the good run", async ({ viewer, recipient }) => {
  await compare(viewer, "unittest-bad", run("unittest-good"));
  await viewer.button("Fold away what the good run says too").click();
  const other = await recipient(await viewer.link());
  await expect(other.line(38)).toContainText("ledger");
  await expect(other.page.getByRole("note")).toContainText("This is an excerpt");
  await viewer.keys("Escape");
  const summary = await viewer.comment();
  await expect(summary).toHaveValue(/Not in the good run.*ledger is locked.*store=sqlite.*×2 → ×30.*passed.* → failed.*that this lacks/s);
  await expect(summary).not.toHaveValue(/refund is settled/);
});

test("a zip of one log is a good run, and an earlier refusal goes", async ({ viewer, page }) => {
  const good = readFileSync(run("unittest-good"));
  const archive = (files: Files) => ({ name: "good.zip", mimeType: "application/zip", buffer: zip(files) });
  await compare(viewer, "unittest-bad", archive({ "a.log": good, "b.log": good }));
  await expect(viewer.alert).toContainText("It is an archive of 2 files");
  await page.getByLabel("Log of a good run").setInputFiles(archive({ "a.log": good }));
  await expect(page.getByRole("region", { name: "Gone" })).toBeVisible();
  await expect(viewer.alert).toHaveCount(0);
  await expect(page.getByRole("region", { name: "Sections" })).not.toContainText("absent → failed");
});
