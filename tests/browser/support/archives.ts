import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { zipSync } from "fflate";

export type Files = Record<string, string | Buffer>;

export function folder(path: string, files: Files): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
  }
  return path;
}

/** Packs the files with the system's tar, through a folder at `path`. */
export function tarGz(path: string, files: Files): Buffer {
  execFileSync("tar", ["czf", `${path}.tgz`, "-C", folder(path, files), "."], { env: { ...process.env, COPYFILE_DISABLE: "1" } });
  return readFileSync(`${path}.tgz`);
}

export function zip(files: Files): Buffer {
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, Buffer.from(content)]))));
}
