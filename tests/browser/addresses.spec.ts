import type { IncomingHttpHeaders } from "node:http";

import { OVEN } from "./support/logs";
import { listen, type Server } from "./support/server";
import { expect, test, Viewer } from "./support/viewer";

test.use({ fetches: true });

const CORS = { "access-control-allow-origin": "*" };
let [content, requests] = [OVEN, [] as IncomingHttpHeaders[]];
let host: Server;

test.beforeEach(async () => {
  [content, requests] = [OVEN, []];
  host = await listen((request, response) => {
    requests.push(request.headers);
    const partly = () => response.writeHead(200, { ...CORS, "content-length": 90_000 });
    const answers: Record<string, () => void> = {
      "/oven.log": () => response.writeHead(200, CORS).end(content),
      "/no-cors": () => response.writeHead(200).end(content),
      "/login": () => response.writeHead(200, CORS).end("\n<!DOCTYPE html><title>Sign in</title>"),
      "/sso": () => response.writeHead(200, { ...CORS, "content-type": "text/html" }).end("\ufeff<!-- (c) -->\n<form>Sign in</form>"),
      "/heading": () => response.writeHead(200, { ...CORS, "content-type": "text/html" }).end("<h1>Sign in</h1>"),
      "/busy": () => response.writeHead(requests.length > 1 ? 200 : 503, CORS).end(content),
      "/silent": () => undefined,
      "/private": () => response.writeHead(403, CORS).end(),
      "/cut": () => partly().write(OVEN, () => setTimeout(() => response.destroy(), 200)),
      "/slow": () => partly().write(OVEN),
      "/giver": () => response.writeHead(200, { "content-type": "text/html" }).end("<title>CI</title>"),
    };
    (answers[request.url?.split("?")[0] ?? ""] ?? (() => response.writeHead(404, CORS).end()))();
  });
});

test.afterEach(() => host.close());

async function type(viewer: Viewer, address: string): Promise<void> {
  await viewer.page.getByLabel("URL of a log").fill(address);
  await viewer.button("Open URL").click();
}

test("a link to the source asks first, shows the same rows, and warns of a change", async ({ viewer, recipient, context }) => {
  await context.addCookies([{ name: "session", value: "mine", url: host.origin }]);
  await type(viewer, `${host.origin}/oven.log`);
  await viewer.page.locator(".bar.open").click();
  const [rows, link] = [await viewer.screen(), await viewer.link()];
  await expect(viewer.page.getByLabel("What it holds")).toHaveValue("the log’s address");
  expect(requests.map(({ cookie, referer }) => [cookie, referer])).toEqual([[undefined, undefined]]);

  const teammate = await recipient(link);
  await expect(teammate.alert).toContainText(`Fetch “oven.log” from ${new URL(host.origin).host}?`);
  expect(requests).toHaveLength(1);
  await teammate.button("Fetch").click();
  expect(await teammate.screen()).toEqual(rows);
  await expect(teammate.alert).toHaveCount(0);

  content += "one more line\n";
  await teammate.page.reload();
  await expect(teammate.alert).toContainText("has changed since the link was made");
});

test("a link to the source masks a value in the address that is masked in the log", async ({ viewer, page }) => {
  content = `password=rye4Life2024\n${OVEN}`;
  await type(viewer, `${host.origin}/oven.log?k=rye4Life2024`);
  await viewer.analysed();
  expect(await viewer.link("the log’s address")).not.toContain("rye4Life2024");
  await expect(page.getByRole("dialog")).toContainText("The address holds a secret");
});

test("a pasted address opens, and so does #url= on the page's own host", async ({ viewer, page, site }) => {
  await viewer.paste(`${host.origin}/oven.log`);
  await expect(viewer.extent).toContainText("461 lines");
  await page.goto(`${site}#url=examples/failed-tests.log`);
  await expect(viewer.extent).toContainText("269 lines");
});

test("page addresses of known hosts are mapped and fetched without asking", async ({ viewer, page, context, site }) => {
  const attachment = JSON.stringify({ attachments: { 7: { data: btoa("from a bug\n") } } });
  const bodies: Record<string, string> = {
    "https://raw.githubusercontent.com/o/r/main/a.log": "from a repository\n",
    "https://bugzilla.mozilla.org/rest.cgi/bug/attachment/7": attachment,
    "https://api.github.com/gists/0a1b": JSON.stringify({ files: { "a.md": {}, "Bake.log": {} } }),
    "https://gist.githubusercontent.com/u/0a1b/raw/Bake%2Elog": "from a gist's second file\n",
    "https://gitlab.com/api/v4/projects/g%2Fp/repository/files/x.log/raw?ref=fix%2Foven": "from a branch\n",
    "https://raw.githubusercontent.com/o/r/main/big.log": "version https://git-lfs.github.com/spec/v1\nsize 9\n",
  };
  await context.route(/^https:/, (route) => {
    const body = bodies[route.request().url()];
    return route.fulfill({ status: body ? 200 : 404, headers: CORS, body });
  });
  await page.goto(`${site}#url=https://github.com/o/r/blob/main/a.log`);
  await expect(viewer.line(1)).toContainText("from a repository");
  await page.goto(`${site}#url=https://bugzilla.mozilla.org/attachment.cgi?id=7&action=edit`);
  await expect(viewer.line(1)).toContainText("from a bug");
  await viewer.paste("https://gist.github.com/u/0a1b#file-bake-log");
  await expect(viewer.line(1)).toContainText("from a gist's second file");
  await page.reload();
  await expect(viewer.line(1)).toContainText("from a gist's second file");
  await page.goto(`${site}#url=https://gitlab.com/g/p/-/blob/fix/oven/x.log`);
  await expect(viewer.line(1)).toContainText("from a branch");
  await page.goto(`${site}#url=https://gitlab.com/g/p/-/jobs/12`);
  await expect(viewer.alert).toContainText("only to those who are logged in");
  await page.goto(`${site}#url=https://github.com/o/r/blob/main/big.log`);
  await expect(viewer.alert).toContainText("Git LFS pointer");
});

test("each failure says what happened and offers download-then-drop", async ({ viewer, page }) => {
  for (const [path, cause] of [
    ["/no-cors", "does not let other pages read it (CORS)"],
    ["/gone", "has nothing at that address (404)"],
    ["/login", "perhaps a login page"],
    ["/sso", "perhaps a login page"],
    ["/heading", "perhaps a login page"],
    ["/private", "wants a login (403)"],
    ["/cut", "The connection was cut after"],
  ]) {
    await type(viewer, host.origin + path);
    await expect(viewer.alert).toContainText(cause);
    await expect(viewer.alert).toContainText("Download the log, then drop it here.");
    await expect(page.getByRole("link", { name: "Open the address" })).toHaveAttribute("href", host.origin + path);
  }
  await type(viewer, `${new URL(host.origin).host}/oven.log`);
  await expect(viewer.alert).toContainText("It had no scheme, so https:// was tried");
  await page.evaluate(() => (location.hash = "url=javascript:alert(1)//"));
  await expect(viewer.alert).toContainText("not a web address");
});

test("a slow download shows progress and can be cancelled", async ({ viewer, page }) => {
  await type(viewer, `${host.origin}/slow`);
  await expect(page.getByRole("status")).toContainText(/Fetching “slow”: \d+ KB of 90 KB/);
  await viewer.button("Cancel").click();
  await expect(page.locator(".notice")).toHaveCount(0);
});

test("a busy host can be tried again", async ({ viewer }) => {
  await type(viewer, `${host.origin}/busy`);
  await expect(viewer.alert).toContainText("answered with an error (503)");
  await viewer.button("Try again").click();
  await expect(viewer.extent).toContainText("461 lines");
});

test("a host that never answers gets advice, and Back stops the download", async ({ viewer, page }) => {
  await viewer.open(OVEN);
  await page.evaluate((address) => (location.hash = `url=${address}`), `${host.origin}/silent`);
  await viewer.button("Fetch").click();
  await expect(page.locator(".notice")).toContainText("The host has sent nothing of “silent”");
  await Promise.all([page.waitForEvent("requestfailed"), page.goBack()]);
  await expect(page.locator(".notice")).toHaveCount(0);
  await expect(viewer.extent).toContainText("461 lines");
});

test("a page on plain HTTP can copy", async ({ viewer, page, context, site }) => {
  const [own, plain] = [new URL(site).origin, "http://logs.test"];
  await context.route(`${plain}/**`, async (route) => route.fulfill({ response: await route.fetch({ url: route.request().url().replace(plain, own) }) }));
  await page.goto(site.replace(own, plain));
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await viewer.open("rye is baked\n");
  const link = await viewer.link();
  await viewer.button("Copy link").click();
  await expect(page.getByRole("dialog")).toContainText("Copied");
  await page.goto(site);
  expect(await viewer.clipboard()).toBe(link);
});

test("another page hands over one log, and hears nothing but “ready”", async ({ page, site }) => {
  await page.goto(`${host.origin}/giver`);
  const opened = page.waitForEvent("popup");
  const heard = await page.evaluateHandle((site) => {
    const [tab, heard] = [open(`${site}#handover`), [] as unknown[]];
    addEventListener("message", (event) => {
      heard.push(event.data);
      for (const log of [new Blob(["first log"]), "second log"]) {
        tab?.postMessage({ logpleat: "open", name: "job 7", log }, new URL(site).origin);
      }
    });
    return heard;
  }, site);
  const viewer = new Viewer(await opened);
  await viewer.analysed();
  expect(await viewer.screen()).toEqual([expect.stringContaining("first log")]);
  expect(await heard.jsonValue()).toEqual([{ logpleat: "ready", version: 1 }]);
});
