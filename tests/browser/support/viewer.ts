import { test as base, expect, type Locator, type Page } from "@playwright/test";

import { serveSite, SUB_PATH } from "./server";

/** The page, as a reader handles it. */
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
    this.search = page.getByRole("textbox", { name: "Search the log" });
    this.scroller = page.getByRole("group", { name: "Log rows" });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  line(number: number): Locator {
    return this.page.locator(`.line[data-line="${number}"]`);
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

  /** Drags a real file or folder in, as the operating system does. */
  async drop(path: string): Promise<void> {
    const devtools = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await devtools.send("Input.dispatchDragEvent", { type, x: 30, y: 400, data });
    }
  }

  async paste(text: string): Promise<void> {
    await this.page.context().grantPermissions(["clipboard-write", "clipboard-read"]);
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("ControlOrMeta+V");
  }
}

/** Every test also checks that the page threw nothing, broke no policy and asked nothing of another origin. */
export const test = base.extend<{ viewer: Viewer }, { site: string }>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const server = await serveSite();
      await use(server.origin + SUB_PATH);
      server.close();
    },
    { scope: "worker" },
  ],
  viewer: async ({ page, context, site }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      const isOwn = request.url().startsWith(site) && request.method() === "GET";
      if (!isOwn) faults.push(`${request.method()} ${request.url()}`);
    });
    await page.goto(site);
    await expect(page.getByRole("heading", { name: "Drop a log here" })).toBeVisible();
    await use(new Viewer(page));
    expect(faults).toEqual([]);
  },
});

export { expect };
