import { readFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "./server";

export function example(name: string): string {
  return readFileSync(join(ROOT, "public/examples", name), "utf8");
}

export function lines(count: number, each: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => each(index)).join("");
}

export function logfmt(second: number, level: string, message: string): string {
  return `time=${new Date(Date.UTC(2024, 2, 1, 10, 0, second)).toISOString()} level=${level} msg="${message}"\n`;
}

/** A word of letters only, different for each number, so that lines with it do not fold. */
export function word(number: number): string {
  return [...number.toString(16)].map((digit) => "abdefghiklmnoprs"[parseInt(digit, 16)]).join("");
}

/** Lines 1-60 start up, 61-360 are a healthy loop of two lines, 361 is an error, and 362-461 a steady warning. */
export const OVEN: string =
  lines(60, (n) => logfmt(0, "info", `${word(n)} is clean`)) +
  lines(150, (n) => logfmt(8 + 8 * n, "info", "Checking the crust") + logfmt(8 + 8 * n, "info", `Crust is ${n} mm`)) +
  logfmt(1205, "error", "Gas valve closed") +
  lines(100, (n) => logfmt(1210 + 10 * n, "warn", "Oven is cold"));

/** 200 requests, one a second. Every tenth fails, and the first takes longest. No two neighbours fold. */
export const SHOP: string = lines(200, (n) => {
  const time = new Date(Date.UTC(2024, 2, 1, 10, 0, n)).toISOString();
  const req = { status: n % 10 === 9 ? 503 : 200, took: `${n === 0 ? 2500 : n}ms`, user: { name: n % 2 ? "ann" : "bo" } };
  return JSON.stringify({ time, level: n % 10 === 9 ? "warn" : "info", msg: `${word(n)} was sold`, order_id: `ord-${n % 50}`, req }) + "\n";
});

/** Lines that neither fold nor make sections. */
export function distinct(count: number, each: (index: number) => string = () => ""): string {
  return lines(count, (n) => `${word(n)} ${"and ".repeat(n % 7)}so on${each(n)}\n`);
}
