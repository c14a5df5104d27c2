import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../input/errors.js";
import { mayRemove, mayReplace } from "../replace.js";
import { GENERATOR } from "./layout.js";

/** The names that a site's pages can have. */
export const PAGE_FILE = /^(index|run(-\d+)?|comparison|(case|rep|all|pass|fail|error|skipped)-.*)\.html$/i;

const isOurs = (start: string): boolean => start.startsWith("<!doctype html>") && start.includes(GENERATOR);

const pagesIn = (dir: string): string[] =>
  (existsSync(dir) ? readdirSync(dir) : []).filter((name) => PAGE_FILE.test(name)).map((name) => join(dir, name));

/** Refuses a folder in which a page would replace a file that somebody else wrote. */
export function checkSiteFolder(dir: string): void {
  const foreign = pagesIn(dir).find((path) => !mayReplace(path, isOurs));
  if (foreign)
    throw new UsageError(`${foreign} is not a brainproof report, and would be overwritten; choose another folder`);
}

/** Removes the pages of an earlier site: the files that have both a page's name and the generator's mark. */
export function removePages(dir: string): void {
  for (const path of pagesIn(dir)) if (mayRemove(path, isOurs)) rmSync(path);
}
