import { execFileSync } from "node:child_process";
import { appendFileSync, closeSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync, renameSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { ROOT } from "../support/server";

export type Kind = "json" | "klog" | "unique" | "short" | "joined";

/** An existing file is reused. */
const FOLDER = process.env.BENCH_LOGS ?? join(ROOT, "target/bench");
export const LAST_WORDS = "needle-at-the-end";

const WORDS = "dough tray oven rack crust flour yeast steam order shelf batch proof mixed baked waiting sliced cooled for from with".split(" ");

let seed = 1;
function random(below: number): number {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return Math.floor((seed / 2 ** 32) * below);
}

const several = (count: number, each: () => string): string[] => Array.from({ length: count }, each);
const hex = (digits: number): string => random(16 ** digits).toString(16).padStart(digits, "0");
const anyWord = (): string => WORDS[random(WORDS.length)];
const newWord = (): string => several(7, () => "bdfgklmnprstaeiou"[random(17)]).join("");

const MESSAGES = Array.from({ length: 300 }, (_, rank) => ({
  text: several(3 + random(6), anyWord).join(" "),
  site: `${anyWord()}_station.go:${20 + random(900)}`,
  level: rank % 97 === 50 ? "error" : rank % 19 === 10 ? "warn" : "info",
}));

function line(kind: Kind, index: number): string {
  if (kind === "short") return `${anyWord()} ${random(1000)}\n`;
  const { text, site, level } = MESSAGES[Math.floor(MESSAGES.length ** (random(1e6) / 1e6)) - 1];
  const time = Date.UTC(2025, 1, 19) + 5 * index;
  const fields = { object: `shop-${random(32)}/tray-${hex(5)}`, uid: hex(8) + hex(8), took: `${random(1024)}ms` };
  if (kind === "json") return JSON.stringify({ level, ts: time / 1000, caller: site, msg: text, ...fields }) + "\n";
  const [iso, message] = [new Date(time).toISOString(), kind === "unique" ? several(6, newWord).join(" ") : text];
  const header = `${level[0].toUpperCase()}${iso.slice(5, 7)}${iso.slice(8, 10)} ${iso.slice(11, 23)}000       1 ${site}]`;
  return `${header} "${message}" object="${fields.object}" uid="${fields.uid}" took="${fields.took}"\n`;
}

/** Writes `path` repeated `times` times, or a gzip with that many members. */
export function repeated(path: string, times: number, isGzipped = false): string {
  const whole = `${path}.x${times}${isGzipped ? ".gz" : ""}`;
  if (!existsSync(whole)) {
    const bytes = isGzipped ? gzipSync(readFileSync(path), { level: 1 }) : readFileSync(path);
    writeFileSync(`${whole}.part`, "");
    for (let round = 0; round < times; round++) appendFileSync(`${whole}.part`, bytes);
    renameSync(`${whole}.part`, whole);
  }
  return whole;
}

/** A tar.gz of `files` files, each a piece of `path`. */
export function bundle(path: string, files: number, bytes: number): string {
  const [folder, text] = [`${path}.pieces`, readFileSync(path)];
  if (!existsSync(`${folder}.tgz`)) {
    mkdirSync(folder, { recursive: true });
    for (let at = 0; at < files; at++) writeFileSync(join(folder, `pod-${at}.log`), text.subarray((at * bytes) % (text.length - bytes)).subarray(0, bytes));
    execFileSync("sh", ["-c", 'tar cf - -C "$0" . | gzip -1 >"$0.part" && mv "$0.part" "$0.tgz" && rm -r "$0"', folder]);
  }
  return `${folder}.tgz`;
}

export function filesIn(folder: string | undefined): string[] {
  return folder ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

/** `joined` is the logs in the folder that `BENCH_CI` names, over and over. The others are made up. */
export function log(kind: Kind, megabytes: number): string {
  const path = join(FOLDER, `${kind}-${megabytes}.log`);
  if (existsSync(path)) return path;
  mkdirSync(FOLDER, { recursive: true });
  const [file, real] = [openSync(`${path}.part`, "w"), filesIn(process.env.BENCH_CI)];
  for (let [size, round] = [0, 0]; size < megabytes * 1e6; round++) {
    const made = () => Array.from({ length: 5000 }, (_, at) => line(kind, round * 5000 + at)).join("");
    size += writeSync(file, kind === "joined" ? readFileSync(real[round % real.length]) : Buffer.from(made()));
  }
  writeSync(file, `${LAST_WORDS}\n`);
  closeSync(file);
  renameSync(`${path}.part`, path);
  return path;
}
