import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";

import AxeBuilder from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";

import { folder, tarGz, zip, type Files } from "./support/archives";
import { logfmt, OVEN } from "./support/logs";
import { expect, test, type Viewer } from "./support/viewer";

const SHOP: Files = {
  "pods/api.json": '{"time":"2024-03-01T12:00:01+02:00","level":"info","msg":"first"}\n{"time":"2024-03-01T12:00:05+02:00","level":"warn","msg":"fourth"}\n',
  "pods/till.log": "2024-03-01 05:00:02.000 -0500 ERROR shop.Till - second\njava.lang.Error: stuck\n\tat shop.Till.open(Till.java:9)\n",
  "node/kubelet.log": "I0301 11:00:03.000000 1 a.go:1] third, with token=rye4Life\n",
  "node/oven.log.gz": gzipSync(OVEN),
  "node/core": Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)),
  "cron.log": logfmt(30, "info", "newest"),
  "cron.log.1": logfmt(20, "info", "older"),
  "cron.log.2.gz": gzipSync(logfmt(10, "info", "oldest")),
};

const files = (page: Page): Locator => page.getByRole("dialog", { name: "Files" });
const row = (page: Page, name: string): Locator => files(page).getByRole("row").filter({ has: page.getByRole("button", { name, exact: true }) });
const expectRead = (page: Page, count: string) => expect(files(page).getByRole("status")).toHaveText(`${count} files`);

async function merge(viewer: Viewer): Promise<void> {
  const { page } = viewer;
  await viewer.choose(zip(SHOP), "shop.zip");
  await expectRead(page, "8");
  await viewer.button("Troubled first").click();
  await page.getByRole("checkbox", { name: "Choose pods/" }).check();
  await page.getByRole("checkbox", { name: "Choose kubelet.log" }).check();
  await page.getByRole("textbox", { name: "Clock offset of kubelet.log" }).fill("-1h");
  await viewer.button("Merge 3 files by time").click();
  await viewer.analysed();
}

const MERGED = [/10:00:01.*api.json:1.*first/s, /10:00:02.*till.log:1.*second/s, /till.log:2.*stuck/s, /till.log:3.*Till.open/s, /10:00:03.*kubelet.log:1.*third/s, /10:00:05.*api.json:2.*fourth/s];

for (const kind of ["a zip", "a tar.gz", "a folder", "a zip with a tar.gz in it"]) {
  test(`${kind} lists its files, and opens one`, async ({ viewer, page }, info) => {
    const path = info.outputPath("shop");
    if (kind === "a folder") await viewer.drop(folder(path, SHOP));
    else await viewer.choose(kind === "a zip" ? zip(SHOP) : kind === "a tar.gz" ? tarGz(path, SHOP) : zip({ "in.tgz": tarGz(path, SHOP) }));
    await expectRead(page, "8");
    await viewer.button("Troubled first").click();
    await expect(row(page, "core")).toContainText("Skipped: binary");
    await expect(row(page, "oven.log.gz")).toContainText(/\d\.\d KB\s*1\s*1 Mar 2024 10:00:00 · 36 min.*Oven is cold/s);
    await viewer.button("oven.log.gz").click();
    await expect(viewer.extent).toContainText("461 lines");
    await viewer.button("Files").click();
    await viewer.button("cron.log").click();
    await expect(viewer.rows).toHaveText([/cron.log.2.gz:1.*oldest/s, /cron.log.1:1.*older/s, /cron.log:1.*newest/s]);
  });
}

test("files in three formats and two zones merge by time, each with its lane, and records stay whole", async ({ viewer, page }) => {
  await merge(viewer);
  await expect(viewer.rows).toHaveText(MERGED);
  await viewer.button("Timeline").click();
  await expect(page.locator(".lane-name")).toContainText(["node/kubelet.log", "pods/api.json", "pods/till.log"]);
  await viewer.button("1 error").click();
  await expect(viewer.rows).toHaveText(MERGED.slice(1, 4));
});

test("a merge is shared as a link and as a file, masked", async ({ viewer, recipient }, info) => {
  await merge(viewer);
  for (const address of [await viewer.link(), `file://${await viewer.download("Page", info.outputPath("merge.html"))}`]) {
    const other = await recipient(address);
    await expect(other.rows).toHaveText(MERGED);
    await expect(other.line(5)).not.toContainText("rye4Life");
  }
});

test("a search runs across several dropped files, and the troubled come first", async ({ viewer, page }, info) => {
  const path = folder(info.outputPath("shop"), SHOP);
  await page.locator("input[type=file]").first().setInputFiles(["cron.log", "node/oven.log.gz", "pods/till.log"].map((name) => `${path}/${name}`));
  await expectRead(page, "3");
  await expect(files(page).getByRole("rowheader")).toHaveText(["oven.log.gz", "till.log", "cron.log"]);
  await page.getByRole("searchbox", { name: "Search all files" }).fill("valve OR newest");
  await viewer.keys("Enter");
  await expect(files(page).getByRole("rowheader")).toHaveText(["oven.log.gz", "cron.log"]);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  }
  await viewer.button("oven.log.gz").click();
  await expect(viewer.line(361).locator("mark")).toHaveText("valve");
});

test("an encrypted member is named, names stay text, and the open log stays", async ({ viewer, page }) => {
  const markup = "<img src=x onerror=alert(1)>.log";
  const archive = zip({ "locked.log": "hidden\n", [markup]: "plain\n" });
  archive[archive.indexOf("PK\x01\x02") + 8] |= 1;
  await viewer.open(OVEN);
  await viewer.choose(archive);
  await expect(row(page, "locked.log")).toContainText("It is encrypted");
  await expect(viewer.button(markup)).toBeEnabled();
  await expect(page.locator("img")).toHaveCount(0);
  await viewer.keys("Escape");
  await expect(viewer.extent).toContainText("461 lines");
});

test("an archive of one log opens as that log", async ({ viewer }) => {
  await viewer.open(zip({ "oven.log": OVEN }));
  await expect(viewer.extent).toContainText("461 lines");
});

test("5,000 members can be cancelled, opened meanwhile, and taken up again", async ({ viewer, page }) => {
  // Reading may be over before a click from outside the page arrives.
  await page.evaluate(() => {
    const watcher = new MutationObserver(() => {
      if (!document.querySelector(".files [role=status]")?.textContent?.startsWith("5,000 files.")) return;
      watcher.disconnect();
      [...document.querySelectorAll<HTMLElement>(".files button")].find((button) => button.textContent === "Cancel")?.click();
    });
    watcher.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  await viewer.choose(zip(Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`rack-${n % 50}/tray-${n}.log`, logfmt(n, "info", `tray ${n}`) + logfmt(n, "warn", "cold")]))));
  await expect(files(page).getByRole("status")).toContainText(/Stopped with [\d,]+ not read/);
  await page.getByRole("searchbox", { name: "File names" }).fill("tray-4999");
  await viewer.button("rack-49/tray-4999.log").click();
  await expect(viewer.line(1)).toContainText("tray 4999");
  await viewer.button("Files").click();
  await viewer.button("Read the rest").click();
  await expectRead(page, "5,000");
});

test("an archive that cannot be listed is refused, and the open bundle stays as it was", async ({ viewer, page }) => {
  await merge(viewer);
  await viewer.choose(zip(SHOP).subarray(0, 300), "cut.zip");
  await expect(viewer.alert).toContainText("Could not open “cut.zip”. The zip is cut short");
  await viewer.button("Files").click();
  await expect(page.getByRole("textbox", { name: "Clock offset of kubelet.log" })).toHaveValue("-1h");
});

test("a file that was cut short in its archive says so when it is open, and when it is the good run", async ({ viewer, page }, info) => {
  const whole = gunzipSync(tarGz(info.outputPath("shop"), { "oven.log": OVEN }));
  await viewer.choose(whole.subarray(0, 9000), "cut.tar");
  await viewer.button("cut.tar/oven.log").click();
  await expect(page.getByText("The tar file ends in the middle of it. What could be read is shown.")).toBeVisible();
  await viewer.button("Files").click();
  await page.getByRole("checkbox", { name: "Choose cut.tar/oven.log" }).check();
  await viewer.button("Use as the good run").click();
  await expect(page.getByText("Of the good run: The tar file ends in the middle of it.")).toBeVisible();
});

test("of two files clicked in a row, the second opens under its own name", async ({ viewer, page }) => {
  await viewer.choose(zip({ "rye.log": "dark\n", "spelt.log": "light\n" }));
  await expectRead(page, "2");
  await files(page).getByRole("rowheader").getByRole("button").evaluateAll(([first, second]: HTMLElement[]) => {
    first.click();
    // The reply for the first file is already on its way when the second is requested.
    for (const until = Date.now() + 300; Date.now() < until; );
    second.click();
  });
  await expect(page.getByRole("heading", { name: "spelt.log" })).toBeVisible();
  await expect(viewer.rows).toHaveText([/light/]);
});

test("a wrong offset stops the merge, a right one shows in the list, and a closed list comes back", async ({ viewer, page }) => {
  await viewer.choose(zip(SHOP), "shop.zip");
  await expectRead(page, "8");
  await viewer.button("Troubled first").click();
  await page.getByRole("checkbox", { name: "Choose pods/" }).check();
  const offset = page.getByRole("textbox", { name: "Clock offset of till.log" });
  await offset.fill("two hours");
  await viewer.keys("Enter");
  await viewer.button("Merge 2 files by time").click();
  await expect(files(page).getByRole("alert")).toContainText("“two hours” is no clock offset");
  await offset.fill("+02:30");
  await viewer.keys("Enter");
  await expect(row(page, "till.log")).toContainText("12:30:02");
  await viewer.keys("Escape");
  await viewer.button("Back to the files of “shop.zip”").click();
  await viewer.button("Merge 2 files by time").click();
  await expect(page.getByRole("heading", { name: /^\S+ \+ \S+, 1 shifted in time/ })).toBeVisible();
});

test("a merge is named after its files, comes back after a reload, and drops the offset of an unticked file", async ({ viewer, page }) => {
  await merge(viewer);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("kubelet.log + 2 more, 1 shifted in time");
  await viewer.button("Files").click();
  await page.getByRole("checkbox", { name: "Choose kubelet.log" }).uncheck();
  await viewer.button("kubelet.log").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("shop.zip/node/kubelet.log");
  await expect(viewer.line(1)).toContainText("11:00:03");
  await page.goBack();
  await expect(viewer.rows).toHaveText(MERGED);
  await page.reload();
  await expect(viewer.rows).toHaveText(MERGED);
});

test("a table keeps its columns in a merge", async ({ viewer, page }) => {
  await viewer.choose(zip({ "sales.csv": "Time,Level,Till,Message\n2024-03-01 10:00:40,INFO,north,Sold rye\n", "cron.log": logfmt(30, "info", "newest") }));
  await expectRead(page, "2");
  await page.getByRole("checkbox", { name: "Choose all that are listed" }).check();
  await viewer.button("Merge 2 files by time").click();
  await expect(viewer.line(3)).toContainText(/Sold rye\s+Till=north/);
});

test("a search keeps the warning of a cut archive, and the list keeps its filters", async ({ viewer, page }, info) => {
  const archive = gunzipSync(tarGz(info.outputPath("cut"), { "a.log": OVEN, "b.log": OVEN.repeat(9) }));
  await viewer.choose(archive.subarray(0, archive.length / 2), "cut.tar");
  await expect(files(page)).toContainText("cut short");
  await page.getByRole("searchbox", { name: "Search all files" }).fill("nowhere");
  await viewer.keys("Enter");
  await expect(files(page).getByRole("status")).toHaveText(/files?$/);
  await expect(files(page)).toContainText("cut short");
  await page.getByRole("searchbox", { name: "File names" }).fill("log");
  await viewer.button("Close").click();
  await page.getByRole("button", { name: /Back to the files/ }).click();
  await expect(page.getByRole("searchbox", { name: "File names" })).toHaveValue("log");
});

test("a secret that one file gives away is masked in the others, also after a reload", async ({ viewer, page }, info) => {
  await viewer.choose(zip({ "oven.log": logfmt(1, "error", "The mill refused rye4Life"), "oven.yaml": "mill:\n  password: rye4Life\n" }), "shop.zip");
  await viewer.button("oven.log").click();
  for (const visit of ["first", "second"]) {
    await viewer.analysed();
    expect(readFileSync(await viewer.download("Text", info.outputPath(visit)), "utf8")).toContain("refused MASKED-1");
    await page.reload();
  }
});
