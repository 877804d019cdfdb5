import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";

import { expect, test } from "@playwright/test";

import { COMMAND } from "./support/command";
import { logfmt, OVEN } from "./support/logs";

// The package's ES modules load only in a bundler.
const { WikiMarkupTransformer } = createRequire(import.meta.url)("@atlaskit/editor-wikimarkup-transformer");

test("Atlassian's parser finds log text only as code in a Jira comment, and one link", () => {
  const transformer = new WikiMarkupTransformer();
  for (const signs of ["[~admin] !a.png! {code} [a|http://a.example]", "}} *b* _i_ -s- +u+ ^a^ ??c?? (y) #1 |x|", "{noformat} {color:red} OPS-12 C:\\logs"]) {
    const input = OVEN + logfmt(4000, "fatal", "MESSAGE").replace(/"?MESSAGE"?/, JSON.stringify(`Cannot open ${signs}`));
    const comment = execFileSync(COMMAND, ["summary", "--base", "https://logs.example/", "--for", "jira", "-"], { input, encoding: "utf8" });
    const [kinds, quotes, links] = [new Set<string>(), [] as string[], [] as string[]];
    const parsed = transformer.parse(comment);
    parsed.descendants((node: { type: { name: string }; text?: string; marks: { type: { name: string }; attrs: { href: string } }[] }) => {
      kinds.add(node.type.name);
      for (const mark of node.marks) {
        kinds.add(mark.type.name);
        if (mark.type.name === "code") quotes.push(node.text ?? "");
        if (mark.type.name === "link") links.push(mark.attrs.href);
      }
    });
    expect([...kinds].sort()).toEqual(["code", "codeBlock", "link", "paragraph", "strong", "text"]);
    expect(quotes).toContain(`Cannot open ${signs}`);
    expect(links).toEqual([/https:\/\/logs\.example\/#[^\]]+/.exec(comment)?.[0]]);
    expect(transformer.encode(parsed).length + links[0].length).toBeLessThan(32_767);
  }
});
