import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

import { launch, type Browser, type Page } from "puppeteer-core";

import { DIST, serveSite, SUB_PATH } from "../support/server";
import { warm } from "./measure";

export type Brand = "Chromium" | "Firefox";

export const [SEARCH, HITS, EXTENT] = ["[role=combobox]", ".search output", ".toolbar .extent"];
/** Matches a final count of hits. */
export const COUNTED = /^[\d,]+( of [\d,]+)?( match(es)?)?$/;

type Stalls = { gap: number; task: number };

declare global {
  interface Window {
    started: number;
    stalls: Stalls;
  }
}

/** The release page in a browser of its own. All times are the page's, in milliseconds. */
export class Tab {
  private constructor(
    readonly browser: Browser,
    readonly page: Page,
  ) {}

  /** A blank tab. */
  static async blank<T>(brand: Brand, use: (tab: Tab) => Promise<T>): Promise<T> {
    const args = ["--disable-background-networking", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
    const chosen = brand === "Firefox" ? { browser: "firefox" as const, executablePath: process.env.FIREFOX } : { args, executablePath: process.env.CHROMIUM };
    const browser = await launch({ ...chosen, protocolTimeout: 3_600_000, defaultViewport: { width: 1440, height: 860 } });
    try {
      const page = await browser.newPage();
      page.setDefaultTimeout(600_000);
      await page.evaluateOnNewDocument(() => {
        window.started = 0;
        ["change", "input", "click"].forEach((type) => addEventListener(type, () => (window.started = performance.now()), true));
      });
      // The browser's own start must not be measured.
      await sleep(brand === "Firefox" ? 4000 : 1500);
      return await use(new Tab(browser, page));
    } finally {
      await browser.close();
    }
  }

  /** The landing page, after the `pause` in which a user finds the file. */
  static async with<T>(brand: Brand, use: (tab: Tab) => Promise<T>, pause = 2500): Promise<T> {
    const server = await serveSite({ folder: DIST, strict: false });
    return Tab.blank(brand, async (tab) => {
      await tab.page.goto(server.origin + SUB_PATH);
      await tab.page.waitForSelector(".lede");
      await sleep(pause);
      return use(tab);
    }).finally(() => server.close());
  }

  async choose(path: string): Promise<void> {
    warm(path);
    await this.page.evaluate(() => performance.clearMarks());
    await (await this.page.$("input[type=file]"))?.uploadFile(path);
  }

  mark(name: string): Promise<number> {
    return this.page.evaluate(async (name) => {
      while (!performance.getEntriesByName(name).length) await new Promise((resolve) => setTimeout(resolve, 50));
      return performance.getEntriesByName(name)[0].startTime - window.started;
    }, `logpleat:${name}`);
  }

  async open(path: string): Promise<{ firstRows: number; analysed: number }> {
    await this.choose(path);
    return { firstRows: await this.mark("first-rows"), analysed: await this.mark("analysed") };
  }

  /** Measures the time from typing `text` into `target`, or clicking it, until the text of `watched` changes to match `awaited`. */
  time(target: string, text: string | null, watched: string, awaited: RegExp): Promise<number> {
    return this.page.evaluate(
      async (target, text, watched, awaited) => {
        const now = () => document.querySelector(watched)?.textContent ?? "";
        const [element, before, start] = [document.querySelector<HTMLInputElement>(target), now(), performance.now()];
        if (!element) throw new Error(`nothing is ${target}`);
        if (text === null) element.click();
        else element.dispatchEvent(((element.value = text), new Event("input", { bubbles: true })));
        while (now() === before || !new RegExp(awaited).test(now())) await new Promise((resolve) => setTimeout(resolve, 5));
        return performance.now() - start;
      },
      target,
      text,
      watched,
      awaited.source,
    );
  }

  /** Streams the chosen file in a worker and does nothing with it. */
  async readOnly(path: string): Promise<number> {
    await this.page.evaluate(() => document.body.append(Object.assign(document.createElement("input"), { type: "file", id: "plain" })));
    await (await this.page.$("input#plain"))?.uploadFile(path);
    return this.page.evaluate(() => {
      const read = async ({ data: file }: MessageEvent<File>) => {
        const [reader, memory, start] = [file.stream().getReader({ mode: "byob" }), new Uint8Array(4 << 20), performance.now()];
        for (let piece = await reader.read(new Uint8Array(memory.length)); !piece.done; piece = await reader.read(new Uint8Array(piece.value.buffer))) {
          memory.set(piece.value);
        }
        postMessage(performance.now() - start);
      };
      const worker = new Worker(URL.createObjectURL(new Blob([`onmessage = ${String(read)}`])));
      worker.postMessage(document.querySelector<HTMLInputElement>("#plain")?.files?.[0]);
      return new Promise<number>((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
    });
  }

  /**
   * Scrolls the rows while `work` goes on. Returns the longest delay of a timer on the main thread, which may be caused
   * by several tasks in a row, and the longest task. Only Chromium reports tasks, and only those over 50 ms.
   */
  async stalls(work: () => Promise<unknown>): Promise<Stalls> {
    const timer = await this.page.evaluate(() => {
      let [last, ticks] = [performance.now(), 0];
      const stalls = (window.stalls = { gap: 0, task: 0 });
      new PerformanceObserver((list) => list.getEntries().forEach(({ duration }) => (stalls.task = Math.max(stalls.task, duration)))).observe({ type: "longtask" });
      return window.setInterval(() => {
        stalls.gap = Math.max(stalls.gap, performance.now() - last);
        last = performance.now();
        if (++ticks % 4 === 0) document.querySelector("[role=grid]")?.dispatchEvent(new WheelEvent("wheel", { deltaY: 100, bubbles: true, cancelable: true }));
      }, 4);
    });
    await work();
    return this.page.evaluate((timer) => (clearInterval(timer), window.stalls), timer);
  }

  /** Resident megabytes of the processes that hold pages and their workers. */
  memory(): number {
    const table = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,rss=,args="], { encoding: "utf8" });
    const processes = table.split("\n").map((row) => row.trim().split(/\s+/));
    const isOurs = (pid: string): boolean => Number(pid) === this.browser.process()?.pid || processes.some(([own, parent]) => own === pid && isOurs(parent));
    const holdPages = processes.filter(([pid, , , ...command]) => (command.includes("--type=renderer") || command.at(-1) === "tab") && isOurs(pid));
    return holdPages.reduce((sum, [, , kilobytes]) => sum + (Number(kilobytes) * 1024) / 1e6, 0);
  }

  /** Returns the peak during `work`, in megabytes above the level before it. */
  async peakMemory(work: () => Promise<unknown>): Promise<number> {
    const samples = [this.memory()];
    const timer = setInterval(() => samples.push(this.memory()), 150);
    await work().finally(() => clearInterval(timer));
    return Math.max(...samples, this.memory()) - samples[0];
  }
}
