import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { KnownFailure } from "../../config/gate.js";
import { UsageError } from "../../input/errors.js";
import type { Comparison } from "../../results/comparison.js";
import { openRun } from "../../results/run-document.js";
import type { RunRecord } from "../../store/records.js";
import type { Store } from "../../store/store.js";
import { mayReplace } from "../replace.js";
import { draw } from "./draw.js";
import { GENERATOR } from "./layout.js";
import type { Place, Site } from "./site.js";

/** The names that a site's pages can have. */
export const PAGE_FILE = /^(index|run|comparison|(run|case|rep|all|pass|fail|error|skipped)-.*)\.html$/i;

/** Refuses a folder in which a page would replace a file that somebody else wrote. */
export function checkSiteFolder(dir: string): void {
  const pages = existsSync(dir) ? readdirSync(dir).filter((name) => PAGE_FILE.test(name)) : [];
  const foreign = pages.find((name) => !mayReplace(join(dir, name), (start) => start.includes(GENERATOR)));
  if (foreign)
    throw new UsageError(
      `${join(dir, foreign)} is not a brainproof report, and would be overwritten; choose another folder`,
    );
}

/**
 * Writes one run as files that link to each other by name, and so open from a disk or any web server. The pages that
 * are written are exactly those that are linked to: a long list ends with its first page. Returns the front page.
 */
export async function writeSite(
  dir: string,
  { store, run, known, comparison }: { store: Store; run: RunRecord; known: KnownFailure[]; comparison?: Comparison },
): Promise<string> {
  const opened = await openRun(store, run);
  const cases = opened.request?.cases ?? [];
  const ids = new Set(cases.map((each) => each.test_id));

  function fileOf(place: Place): string | undefined {
    if (("run_id" in place && place.run_id !== run.run_id) || ("cursor" in place && place.cursor)) return undefined;
    switch (place.page) {
      case "overview":
        return "index";
      case "runs":
        return undefined;
      case "case":
        return ids.has(place.test_id) ? `case-${place.test_id}` : undefined;
      case "run":
        return place.from ? `run-${place.from}` : "run";
      case "repetitions":
        return `${place.outcome ?? "all"}-${place.test_id}`;
      case "repetition":
        return `rep-${place.test_id}-${place.rep}`;
      case "comparison":
        return comparison && "comparison";
    }
  }

  const linked = new Map<string, Place>();
  function href(place: Place): string | undefined {
    const name = fileOf(place);
    // An id comes from the store, and must not lead out of the folder.
    if (!name || !/^[\w.-]+$/.test(name)) return undefined;
    if (!linked.has(`${name}.html`)) linked.set(`${name}.html`, place);
    return `${name}.html`;
  }
  const threshold = opened.request?.threshold;
  const site: Site = { store, cases, known, threshold, href, open: async () => opened, written: { run, comparison } };

  mkdirSync(dir, { recursive: true });
  href({ page: "overview" });
  // A map's iterator also visits what is added meanwhile.
  for (const [file, place] of linked) writeFileSync(join(dir, file), await draw(site, place));
  return join(dir, "index.html");
}
