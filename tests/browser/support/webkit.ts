import { spawn } from "node:child_process";

import { Builder, By, type WebDriver, type WebElement } from "selenium-webdriver";

import { listen } from "./server";
import { test as base, expect } from "./viewer";

/** Drives the page in WebKit, which is Safari's engine. */
export class WebKitViewer {
  constructor(readonly driver: WebDriver) {}

  /** The text of each element that matches. */
  texts(selector: string): Promise<string[]> {
    return this.driver.executeScript("return [...document.querySelectorAll(arguments[0])].map((found) => found.textContent)", selector);
  }

  async expectText(selector: string, text: string): Promise<void> {
    await expect.poll(async () => String(await this.texts(selector))).toContain(text);
  }

  async find(selector: string, text = ""): Promise<WebElement> {
    await expect.poll(() => this.texts(selector)).toContainEqual(expect.stringContaining(text));
    const index = (await this.texts(selector)).findIndex((found) => found.includes(text));
    return (await this.driver.findElements(By.css(selector)))[index];
  }

  async click(selector: string, text?: string): Promise<void> {
    await (await this.find(selector, text)).click();
  }

  async type(...keys: string[]): Promise<void> {
    await this.driver.actions().sendKeys(...keys).perform();
  }

  async choose(path: string): Promise<void> {
    await (await this.find("input[type=file]")).sendKeys(path);
  }
}

export const test = base.extend<{ webkit: WebKitViewer }>({
  webkit: async ({ site }, use, info) => {
    const command = process.env.WEBKIT_DRIVER;
    info.skip(!command, "WebKitWebDriver is not installed");
    const free = await listen(() => {});
    free.close();
    // The driver, the browser and their display are one process group, which ends together.
    const server = spawn("xvfb-run", ["-a", "-s", "-screen 0 1440x1000x24", String(command), `--port=${new URL(free.origin).port}`], {
      detached: true,
      stdio: "ignore",
      env: { ...process.env, WEBKIT_DISABLE_COMPOSITING_MODE: "1" },
    });
    try {
      await expect.poll(() => fetch(`${free.origin}/status`).then(({ ok }) => ok, () => false)).toBe(true);
      const driver = await new Builder().usingServer(free.origin).withCapabilities({ browserName: "MiniBrowser" }).build();
      await driver.manage().window().setRect({ width: 1400, height: 900 });
      await driver.get(site);
      await use(new WebKitViewer(driver));
      await driver.quit();
    } finally {
      if (server.pid) process.kill(-server.pid);
    }
  },
});
