import { OVEN } from "./support/logs";
import { listen } from "./support/server";
import { expect, test, Viewer } from "./support/viewer";

test.use({ fetches: true });

test("in a 900 by 480 frame the cause is on screen, and the page around it stays where it is", async ({ viewer, page }) => {
  await viewer.open(OVEN);
  const link = (await viewer.link()).replace(/&at=\w+/, "").replaceAll("&", "&amp;");
  const html = `<body style="height: 4000px"><p style="height: 600px">Job 7</p><iframe width="900" height="480" src="${link}"></iframe>`;
  const host = await listen((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(html));
  await page.goto(host.origin);
  const frame = page.frameLocator("iframe");
  await expect(frame.locator(".finding").first()).toContainText("Oven is cold");
  expect(await page.evaluate(() => scrollY)).toBe(0);
  await page.evaluate(() => scrollTo(0, 400));
  await expect(frame.locator('.line[data-line="361"]')).toBeInViewport();
  expect(await frame.locator("html").evaluate((root) => [root.scrollWidth, root.scrollHeight])).toEqual([900, 480]);
  expect((await frame.getByRole("grid").boundingBox())?.height).toBeGreaterThan(260);
  await frame.locator(".finding .sentence").first().click();
  await frame.getByRole("grid").hover();
  for (let turn = 0; turn < 4; turn++) await page.mouse.wheel(0, 900);
  await frame.getByRole("grid").press("End");
  expect(await page.evaluate(() => scrollY)).toBe(400);
  host.close();
});

test("the bookmarklet hands over a raw log that is behind a login", async ({ viewer, page, context }) => {
  const bookmark = (await viewer.page.getByRole("link", { name: "Open in logpleat" }).getAttribute("href")) ?? "";
  const host = await listen(({ headers }, response) =>
    headers.cookie ? response.writeHead(200, { "content-type": "text/plain" }).end(OVEN) : response.writeHead(403).end(),
  );
  await context.addCookies([{ name: "session", value: "mine", url: host.origin }]);
  await page.goto(`${host.origin}/jobs/7/console.txt`);
  const [tab] = await Promise.all([context.waitForEvent("page"), page.evaluate((bookmark) => void (location.href = bookmark), bookmark)]);
  await expect(new Viewer(tab).extent).toContainText("461 lines");
  await expect(tab).toHaveTitle("console.txt · logpleat");
  host.close();
});
