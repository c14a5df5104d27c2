import type { Expect, ScriptCall } from "../../checks/corpus.js";
import type { Check } from "../../checks/script/check.js";
import { CHECKS, labelsIn } from "../../checks/script/index.js";
import type { Document } from "../../contract/document.js";
import { takesDocument } from "../../contract/operations/index.js";
import { type Cut, tokensIn } from "../tokens.js";

/** What shrinking works on: a repetition's documents and script, with the tokens that it had. */
export interface Scenario {
  documents: Document[];
  script: ScriptCall[][];
  parallel_ingest: boolean;
}

export interface Size {
  documents: number;
  /** The script's. */
  calls: number;
  characters: number;
}

export const sizeOf = ({ documents, script }: Scenario): Size => ({
  documents: documents.length,
  calls: script.flat().length,
  characters: documents.reduce((sum, { content }) => sum + content.length, 0),
});

export const storesAtOnce = ({ documents, parallel_ingest }: Scenario): boolean =>
  parallel_ingest && documents.filter(({ stored }) => stored).length > 1;

export const isConcurrent = (scenario: Scenario): boolean =>
  storesAtOnce(scenario) || scenario.script.some((calls) => calls.length > 1);

/** The labels of the documents that a call is about or expects something of. */
export const namedBy = (call: ScriptCall): string[] => [
  ...(takesDocument(call.operation) ? [call.subject] : []),
  ...labelsIn(call),
];

/** What shrinking has to know of each check of these calls. */
export const traitsOf = (calls: ScriptCall[]): NonNullable<Check["shrink"]>[] =>
  calls.flatMap(({ expect }) => Object.keys(expect).map((name) => CHECKS[name]?.shrink ?? {}));

/** Replaces each call by what `change` returns, and drops the steps that are left empty. */
export const mapCalls = (scenario: Scenario, change: (call: ScriptCall) => ScriptCall | undefined): Scenario => ({
  ...scenario,
  script: scenario.script.map((calls) => calls.flatMap((call) => change(call) ?? [])).filter((calls) => calls.length),
});

/** Keeps the expectations, or the entries of their lists, that `keep` accepts. */
export function filterExpect(expect: Expect, keep: (check: string, entry: unknown) => boolean): Expect {
  const entries = Object.entries(expect).flatMap(([check, wanted]) => {
    // The other lists are alternatives: with fewer entries they would ask for more.
    if (!Array.isArray(wanted) || !CHECKS[check]?.shrink?.divisible)
      return keep(check, wanted) ? [[check, wanted]] : [];
    const kept = wanted.filter((entry) => keep(check, entry));
    return kept.length ? [[check, kept]] : [];
  });
  return Object.fromEntries(entries);
}

/** Leaves only some documents, without the calls about the others and with nothing expected of those. */
export function withDocuments(scenario: Scenario, documents: Document[], cut: Cut): Scenario {
  const labels = new Set(documents.map(({ label }) => label));
  const idsMatching = (query: string): number => {
    const asked = tokensIn(query, cut);
    const matching = documents.filter(({ content }) => tokensIn(content, cut).some((token) => asked.includes(token)));
    return new Set((asked.length ? matching : documents).map(({ source_id }) => source_id)).size;
  };
  return mapCalls({ ...scenario, documents }, (call) => {
    if (takesDocument(call.operation) && !labels.has(call.subject)) return undefined;
    const expect = filterExpect(call.expect, (check, entry) => {
      if (check === "contains") return documents.some(({ content }) => content.includes(`${entry}`));
      return check === "only" || CHECKS[check]?.names !== "documents" || labels.has(`${entry}`);
    });
    if (Array.isArray(expect.only)) expect.only = expect.only.filter((label) => labels.has(label));
    if (expect.at_least) expect.at_least = Math.max(1, Math.min(Number(expect.at_least), idsMatching(call.subject)));
    return { ...call, expect };
  });
}
