import { readFileSync } from "node:fs";
import { plain } from "../../lib/report/markdown-text.js";
import { packagePath } from "../../lib/system/package.js";

const PAGE = readFileSync(packagePath("docs/scorecard.md"), "utf8");

/** What docs/scorecard.md says of a bundled profile. */
export function documented(target) {
  const section = PAGE.split(/^### /m).find((each) => each.startsWith(`${target}\n`));
  return {
    server: /`(.+?)`/.exec(section)[1],
    passed: Number(new RegExp(`^\\| ${target} \\|.*?\\| (\\d+) of \\d+ \\|`, "m").exec(PAGE)[1]),
    lacks: ({ title }) => !section.includes(`${plain(title)}**`),
  };
}
