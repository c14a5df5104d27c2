import { isAbsolute, relative, sep } from "node:path";
import type { Summary } from "../../results/run-summary.js";
import type { RunRecord } from "../../store/records.js";
import type { Store } from "../../store/store.js";

/** A store whose lists have one run, so that no page of a written site can show another by accident. */
export const onlyRun = (store: Store, run: RunRecord, { cases }: Summary): Store => ({
  ...store,
  listRuns: async () => ({ items: [run] }),
  caseHistory: async (testId) => ({ items: cases.filter((each) => each.test_id === testId) }),
});

const PATH_FLAGS = ["--store", "--config"];

/**
 * Flags, given as names and values in turn, as a published page may show them. A path in the current folder is made
 * relative. Any other tells of the machine and its user, and is withheld.
 */
export function publicFlags(given: string[]): { flags: string[]; withheld: string[] } {
  const flags: string[] = [];
  const withheld: string[] = [];
  for (let index = 0; index < given.length; index += 2) {
    const [name = "", value = ""] = given.slice(index);
    const shown = PATH_FLAGS.includes(name) ? relative(".", value) || "." : value;
    if (isAbsolute(shown) || shown.split(sep)[0] === "..") withheld.push(name);
    else flags.push(name, shown);
  }
  return { flags, withheld };
}
