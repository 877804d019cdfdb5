import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

import { test } from "@playwright/test";

import { COMMAND } from "../support/command";
import { DIST, listen, ROOT, TYPES, type Server } from "../support/server";
import { log } from "./logs";
import { report } from "./measure";
import { Tab } from "./tab";

const EXAMPLE = join(ROOT, "public/examples/stuck-operator.log");
const [BYTES_PER_MILLI, ROUND_TRIP_MILLIS, PIECE_BYTES] = [10_000 / 8, 20, 16_000];

/** Serves the site gzipped, over one line of 10 Mbit/s that all requests share. */
async function slowHost(): Promise<Server & { sent: () => number }> {
  const names = readdirSync(DIST, { recursive: true, encoding: "utf8" }).filter((name) => statSync(join(DIST, name)).isFile());
  const files = new Map(names.map((name) => [name, gzipSync(readFileSync(join(DIST, name)))]));
  let [sent, freeAt] = [0, 0];
  const server = await listen(async (request, response) => {
    const name = request.url?.slice(1) || "index.html";
    const body = files.get(name);
    await sleep(ROUND_TRIP_MILLIS);
    if (!body || request.headers["if-none-match"]) return response.writeHead(body ? 304 : 404).end();
    response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "text/plain", "content-encoding": "gzip", "cache-control": "max-age=600", etag: '"1"' });
    for (let start = 0; start < body.length; start += PIECE_BYTES) {
      const piece = body.subarray(start, start + PIECE_BYTES);
      freeAt = Math.max(freeAt, performance.now() - 5) + piece.length / BYTES_PER_MILLI;
      await sleep(freeAt - performance.now());
      response.write(piece);
      sent += piece.length;
    }
    response.end();
  });
  return { ...server, sent: () => sent };
}

test("a first visit by a link", () =>
  report(test.info().title, async () => {
    const host = await slowHost();
    const link = execFileSync(COMMAND, ["link", "--base", `${host.origin}/`, EXAMPLE], { encoding: "utf8" }).trim();
    return Tab.blank("Chromium", async (tab) => {
      await tab.page.goto(link, { waitUntil: "domcontentloaded" });
      return { "findings ms": await tab.mark("analysed"), "gzipped KB": host.sent() / 1000 };
    }).finally(() => host.close());
  }));

for (const pause of [0, 2500]) {
  test(`logs opened ${pause} ms after the page`, async () => {
    for (const path of [EXAMPLE, log("klog", 50)]) {
      await report(`${test.info().title}, ${statSync(path).size} bytes`, () => Tab.with("Chromium", (tab) => tab.open(path), pause));
    }
  });
}

test("code and style", () => {
  const sizes: Record<string, number> = {};
  for (const [role, name] of readFileSync(join(DIST, "site.txt"), "utf8").trim().split("\n").map((row) => row.split(" "))) {
    sizes[`${role} KB`] = (sizes[`${role} KB`] ?? 0) + gzipSync(readFileSync(join(DIST, name))).length / 1000;
  }
  return report("gzipped", () => sizes);
});
