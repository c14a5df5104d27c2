import type { Case } from "../cases/schema.js";
import { selectCases } from "../cases/select.js";
import { loadConfig } from "../config/load.js";
import { gatherCases } from "../engine/catalog.js";
import { warn } from "./command.js";
import { settingsFrom } from "./run-flags.js";

export interface SelectionFlags {
  config?: string;
  exclude?: string[];
  category?: string[];
  tag?: string[];
  severity?: string[];
}

/** The cases that arguments and selection flags name. With `all`, those outside the default set count like the rest. */
export function chosenCases(selectors: string[], flags: SelectionFlags, { all = false } = {}): Case[] {
  const { exclude, category, tag, severity } = flags;
  const selection = settingsFrom({ exclude, category, tag, severity });
  const { cases, patterns } = gatherCases(selectors, loadConfig({ file: flags.config }), warn);
  // A folder's patterns name its default set alone.
  const onlyPaths = selectors.every((selector) => !patterns.includes(selector));
  return selectCases(cases, { ...selection, cases: all && onlyPaths ? cases.map((each) => each.test_id) : patterns });
}
