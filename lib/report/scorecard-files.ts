import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { messageOf, UsageError } from "../input/errors.js";
import { openRun } from "../results/run-document.js";
import type { Scorecard } from "../results/scorecard/scorecard.js";
import type { Store } from "../store/store.js";
import { SCORECARD_HEADING, scorecardMarkdown } from "./formats/scorecard-markdown.js";
import { checkOutputPath } from "./output-path.js";
import { documentOf, GENERATOR } from "./pages/layout.js";
import { publicFlags } from "./pages/publishing.js";
import { scorecardBody } from "./pages/scorecard.js";
import type { Site } from "./pages/site.js";
import { mayReplace } from "./replace.js";

export interface ScorecardFiles {
  html?: string;
  markdown?: string;
}

const TITLE = "Scorecard";

const IS_OURS = {
  markdown: (start: string): boolean => start.startsWith(SCORECARD_HEADING),
  html: (start: string): boolean => start.includes(GENERATOR) && start.includes(`<title>${TITLE} `),
};

const wanted = ({ markdown, html }: ScorecardFiles): { name: keyof ScorecardFiles; path: string }[] => [
  ...(markdown === undefined ? [] : [{ name: "markdown" as const, path: markdown }]),
  ...(html === undefined
    ? []
    : [{ name: "html" as const, path: /^$|\.html?$/i.test(html) ? html : join(html, "index.html") }]),
];

/** Refuses a path that cannot take the scorecard, or where it would replace anything but a scorecard. */
export function checkScorecardFiles(files: ScorecardFiles, storeDir?: string): void {
  const all = wanted(files);
  for (const { name, path } of all) {
    try {
      checkOutputPath(path, false, storeDir);
      if (all.some((other) => other.name !== name && resolve(other.path) === resolve(path)))
        throw new Error("another report goes there");
      if (!mayReplace(path, IS_OURS[name]))
        throw new Error("the file exists and is not a scorecard; choose another path, or remove it");
    } catch (error) {
      throw new UsageError(`--${name} cannot write to "${path}": ${messageOf(error)}`);
    }
  }
}

/** One page that links to no other. */
function scorecardHtml(scorecard: Scorecard, store: Store, given: string[]): Promise<string> {
  const site: Site = {
    store,
    cases: [],
    known: [],
    flags: publicFlags(given).flags,
    href: () => undefined,
    open: (run) => openRun(store, run),
  };
  return documentOf(site, { title: TITLE, body: scorecardBody(site, scorecard), settled: true });
}

/** Returns the files that it wrote. `flags` say where the runs are stored. */
export async function writeScorecard(
  files: ScorecardFiles,
  scorecard: Scorecard,
  { store, flags }: { store: Store; flags: string[] },
): Promise<string[]> {
  // Measuring takes minutes, in which someone may have made one of these files.
  checkScorecardFiles(files);
  for (const { name, path } of wanted(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, name === "html" ? await scorecardHtml(scorecard, store, flags) : scorecardMarkdown(scorecard));
  }
  return wanted(files).map(({ path }) => path);
}
