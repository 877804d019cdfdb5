import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { ROOT } from "../support/server";

export type Figures = Record<string, number>;

/** Prints the median of three runs of each figure. */
export async function report(title: string, measure: () => Promise<Figures> | Figures): Promise<void> {
  const runs = [await measure(), await measure(), await measure()];
  const median = (name: string) => runs.map((run) => run[name]).sort((one, other) => one - other)[1];
  console.log(`${title}: ${Object.keys(runs[0]).map((name) => `${name} ${Math.round(median(name))}`).join(", ")}`);
}

/** Puts a file in the system's cache, so that no run measures the disk. */
export function warm(path: string): void {
  execFileSync("cat", [path], { stdio: "ignore" });
}

/** The milliseconds that a command takes on a file. */
export function timeCommand(command: string, options: string[], path: string): number {
  warm(path);
  const start = performance.now();
  execFileSync(command, [...options, path], { env: { ...process.env, HOME: join(ROOT, "target") }, stdio: "ignore" });
  return performance.now() - start;
}

export function lnav(path: string, query = "select count(*) from all_logs"): number {
  return timeCommand("lnav", ["-n", "-c", `;${query}`], path);
}
