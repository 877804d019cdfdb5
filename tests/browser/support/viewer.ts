import { test as base, expect, type BrowserContext, type Locator, type Page } from "@playwright/test";

import { DIST, serveSite, SUB_PATH } from "./server";

/** Drives the page as a user would. */
export class Viewer {
  readonly rows: Locator;
  readonly extent: Locator;
  readonly alert: Locator;
  readonly search: Locator;
  readonly scroller: Locator;

  constructor(readonly page: Page) {
    this.rows = page.locator("[data-line]");
    this.extent = page.locator(".toolbar .extent");
    this.alert = page.getByRole("alert");
    this.search = page.getByRole("combobox", { name: "Search the log" });
    this.scroller = page.getByRole("grid", { name: "Log rows" });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  line(number: number): Locator {
    return this.page.locator(`.line[data-line="${number}"]`);
  }

  /** The line of the row that the cursor is on. */
  async expectCursor(line: number): Promise<void> {
    await expect(this.page.locator(".rows .cursor")).toHaveAttribute("data-line", String(line));
  }

  async keys(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async clipboard(): Promise<string> {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async choose(content: string | Buffer, name = "attachment"): Promise<void> {
    await this.page.evaluate(() => performance.clearMarks());
    const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
    await this.page.locator("input[type=file]").first().setInputFiles(file);
  }

  async open(content: string | Buffer, name?: string): Promise<void> {
    await this.choose(content, name);
    await this.analysed();
  }

  async analysed(): Promise<void> {
    const marks = () => this.page.evaluate(() => performance.getEntriesByType("mark").map((mark) => mark.name));
    await expect.poll(marks).toEqual(expect.arrayContaining(["logpleat:first-rows", "logpleat:analysed"]));
  }

  async note(line: number, text: string): Promise<void> {
    await this.line(line).locator(".number").click();
    await this.keys("M");
    await this.page.getByLabel(`Note on line ${line}`, { exact: true }).fill(text);
    await this.keys("Enter");
    await expect(this.line(line)).toContainText(text);
    await this.keys("Escape");
  }

  /** Drags a real file or folder in, as the operating system does. */
  async drop(path: string): Promise<void> {
    const devtools = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await devtools.send("Input.dispatchDragEvent", { type, x: 30, y: 400, data });
    }
  }

  /** The rows on screen, as text, once they have stopped changing. */
  async screen(): Promise<string[]> {
    let [before, now]: string[][] = [[], []];
    await expect
      .poll(async () => {
        [before, now] = [now, await this.rows.allInnerTexts()];
        return now.length > 0 && String(before) === String(now);
      })
      .toBe(true);
    return now;
  }

  /** Opens the View menu, and returns its control with this name. */
  async menu(name: string): Promise<Locator> {
    const menu = this.page.getByRole("group", { name: "View" });
    if (!(await menu.isVisible())) await this.button("View").click();
    return menu.getByRole("button", { name }).or(menu.getByLabel(name));
  }

  /** Uses a button or a switch of the View menu. */
  async view(name: string): Promise<void> {
    await (await this.menu(name)).click();
    await this.page.evaluate(() => document.querySelector<HTMLElement>(".menu")?.hidePopover());
  }

  /** Opens the Share dialog, and chooses a form and what it holds. */
  async share(form: "Link" | "Bug comment" | "Text" | "Page" = "Link", content?: string): Promise<void> {
    if (!(await this.page.getByRole("dialog").isVisible())) await this.button("Share").click();
    const tab = this.page.getByRole("tab", { name: form, exact: true });
    if ((await tab.getAttribute("aria-selected")) !== "true") await tab.click();
    if (content) await this.page.getByLabel("What it holds").selectOption(content);
  }

  async link(content?: string): Promise<string> {
    await this.share("Link", content);
    return this.page.getByRole("textbox", { name: "Link" }).inputValue();
  }

  /** The box with the words of the bug comment. */
  async comment(): Promise<Locator> {
    await this.share("Bug comment");
    return this.page.getByRole("textbox", { name: "Comment" });
  }

  async download(form: "Page" | "Text", path: string): Promise<string> {
    await this.share(form);
    const content = this.page.getByLabel("What it holds");
    if (form === "Text") await content.selectOption(await content.getByText("as a file").innerText());
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(/^Save/).click()]);
    await download.saveAs(path);
    return path;
  }

  async paste(text: string): Promise<void> {
    await this.page.context().grantPermissions(["clipboard-write", "clipboard-read"]);
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("ControlOrMeta+V");
  }
}

interface Fixtures {
  /** The site has no Content Security Policy, and the test itself checks what is fetched. */
  fetches: boolean;
  /** Under a sub-path, the page shares its origin with other sites. */
  sitePath: string;
  site: string;
  viewer: Viewer;
  /** Opens an address in a fresh browser context. */
  recipient: (address: string) => Promise<Viewer>;
  /** Fails the test if a page throws, breaks the policy or asks anything of another origin. */
  watch: (context: BrowserContext) => void;
}

export const test = base.extend<Fixtures>({
  fetches: [false, { option: true }],
  sitePath: [SUB_PATH, { option: true }],
  site: async ({ fetches, sitePath }, use) => {
    const server = await serveSite({ folder: DIST, strict: !fetches, path: sitePath });
    await use(server.origin + sitePath);
    server.close();
  },
  watch: async ({ site, fetches }, use) => {
    const faults: string[] = [];
    await use((context) => {
      context.on("weberror", (error) => faults.push(error.error().message));
      if (fetches) return;
      context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      context.on("request", (request) => {
        const isOwn = [site, "file:", "blob:"].some((start) => request.url().startsWith(start));
        if (!isOwn || request.method() !== "GET") faults.push(`${request.method()} ${request.url()}`);
      });
    });
    expect(faults).toEqual([]);
  },
  viewer: async ({ page, context, site, watch }, use) => {
    watch(context);
    await page.goto(site);
    await expect(page.getByRole("heading", { name: "Drop a log here" })).toBeVisible();
    await use(new Viewer(page));
  },
  recipient: async ({ browser, watch }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async (address) => {
      const context = await browser.newContext({ offline: address.startsWith("file:") });
      contexts.push(context);
      watch(context);
      const page = await context.newPage();
      await page.goto(address);
      return new Viewer(page);
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});

export { expect };
