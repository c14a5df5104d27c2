import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { messageOf, UsageError } from "../input/errors.js";
import { csv } from "./formats/csv.js";
import { junit } from "./formats/junit.js";
import { markdown } from "./formats/markdown.js";
import type { Report } from "./formats/report.js";
import { qrels, trec } from "./formats/trec.js";
import { checkOutputPath, realPath } from "./output-path.js";
import { checkSiteFolder, PAGE_FILE } from "./pages/site-folder.js";
import { type SiteSource, writeSite } from "./pages/write-site.js";
import { mayReplace } from "./replace.js";

const FORMATS = { junit, markdown, csv, trec, qrels } satisfies Record<string, (report: Report) => string>;

/** Where to write each report: a folder for `html`, and a file for the others. */
export type ReportFiles = Partial<Record<keyof typeof FORMATS | "html", string>>;

const wanted = (files: ReportFiles): [keyof ReportFiles, string][] =>
  (["junit", "markdown", "csv", "trec", "qrels", "html"] as const).flatMap((name) => {
    const path = files[name];
    return path === undefined ? [] : [[name, path]];
  });

/** How each kind of report begins. An existing file is replaced only if it begins so, or is empty. */
const BEGINNINGS: Record<keyof typeof FORMATS, RegExp> = {
  junit: /^<\?xml [^>]*>\s*<testsuites name="brainproof"/,
  markdown: /^## brainproof: /,
  csv: /^run_id,mode,target,test_id,category,severity,rep,outcome,/,
  trec: /^\S+ Q0 \S+ 1 \d+ brainproof\n/,
  qrels: /^\S+ brainproof \S+ -?\d+\n/,
};

function checkPath(name: keyof ReportFiles, path: string, storeDir: string | undefined): void {
  checkOutputPath(path, name === "html", storeDir);
  if (name === "html") checkSiteFolder(path);
  else if (!mayReplace(path, (start) => BEGINNINGS[name].test(start)))
    throw new Error("the file exists and is not such a report of brainproof's; choose another path, or remove it");
}

/** Refuses a path that cannot take its report, or whose report would destroy something. It changes nothing. */
export function checkReportFiles(files: ReportFiles, storeDir?: string): void {
  const taken = new Set<string>();
  for (const [name, path] of wanted(files)) {
    try {
      checkPath(name, path, storeDir);
      const real = realPath(path);
      const isPage =
        name !== "html" && files.html && dirname(real) === realPath(files.html) && PAGE_FILE.test(basename(real));
      if (taken.has(real) || isPage) throw new Error("another report goes there");
      taken.add(real);
    } catch (error) {
      throw new UsageError(`--${name} cannot write to "${path}": ${messageOf(error)}`);
    }
  }
}

/** Writes the reports that are asked for, and returns the file to open for each. */
export async function writeReports(
  files: ReportFiles,
  report: Report,
  source: Omit<SiteSource, "comparison">,
): Promise<string[]> {
  // A run can take hours, in which someone may have made one of these files.
  checkReportFiles(files);
  const written: string[] = [];
  for (const [name, path] of wanted(files)) {
    if (name === "html") written.push(await writeSite(path, { ...source, comparison: report.comparison }));
    else {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, FORMATS[name](report));
      written.push(path);
    }
  }
  return written;
}
