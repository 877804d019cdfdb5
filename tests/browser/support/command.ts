import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { ROOT } from "./server";
import { test as base, Viewer } from "./viewer";

/** The install tests name a command that is outside the checkout. */
export const COMMAND = process.env.LOGPLEAT_INSTALLED ?? join(ROOT, "target/release/logpleat");

interface Served {
  viewer: Viewer;
  command: ChildProcessWithoutNullStreams;
  address: string;
}

/** `served` runs `logpleat open` with the arguments, and goes to the address that it prints. */
export const test = base.extend<{ served: (...more: string[]) => Promise<Served> }>({
  served: async ({ page }, use, info) => {
    const [commands, faults] = [[] as ChildProcessWithoutNullStreams[], [] as string[]];
    page.on("pageerror", (error) => faults.push(error.message));
    await use(async (...more) => {
      const command = spawn(COMMAND, ["open", "--no-browser", ...more], { env: { ...process.env, LOGPLEAT_DATA: info.outputPath("data") } });
      commands.push(command);
      const [address] = (await once(createInterface(command.stdout), "line")) as [string];
      await page.goto(address);
      return { viewer: new Viewer(page), command, address };
    });
    commands.forEach((command) => command.kill());
    base.expect(faults).toEqual([]);
  },
});
