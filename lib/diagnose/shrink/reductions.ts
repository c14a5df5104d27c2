import { wordsOf } from "../../claims/words.js";
import type { Document } from "../../contract/document.js";
import { isWrite, OPERATIONS, takesDocument } from "../../contract/operations/index.js";
import { type Cut, tokensIn } from "../tokens.js";
import { ddmin } from "./ddmin.js";
import { filterExpect, isConcurrent, mapCalls, type Scenario, traitsOf, withDocuments } from "./scenario.js";
import type { Symptom } from "./symptom.js";

export interface Search {
  /** The smallest scenario so far. */
  best: Scenario;
  symptom: Symptom;
  cut: Cut;
  /** Makes a candidate the best one, if it is fair and fails in the same way. */
  offer(candidate: Scenario): Promise<boolean>;
}

type Reduction = (search: Search) => Promise<unknown>;

/** A guess that saves many trials: only the calls and the check that showed the failure matter, beside the writes. */
const focus: Reduction = ({ best, symptom, offer }) =>
  offer(
    mapCalls(best, (call) => {
      const expect = filterExpect(
        call.expect,
        (check) => call.operation === symptom.stage && check === symptom.check.name,
      );
      const shows =
        call.operation === symptom.stage && (symptom.check.name === "accepted" || Object.keys(expect).length);
      return shows || isWrite(call.operation) ? { ...call, expect } : undefined;
    }),
  );

const dropDocuments: Reduction = ({ best, cut, offer }) =>
  ddmin(best.documents, (kept) => offer(withDocuments(best, kept, cut)));

const dropCalls: Reduction = ({ best, offer }) =>
  ddmin(best.script.flat(), (calls) => {
    const kept = new Set(calls);
    return offer(mapCalls(best, (call) => (kept.has(call) ? call : undefined)));
  });

/** A failure that needs no race should not be reported as one. */
const serialise: Reduction = async ({ best, offer }) =>
  isConcurrent(best) && offer({ ...best, parallel_ingest: false, script: best.script.flat().map((call) => [call]) });

const dropExpectations: Reduction = ({ best, offer }) => {
  const keeping = (keep: (position: number) => boolean): Scenario => {
    let position = 0;
    return mapCalls(best, (call) => ({ ...call, expect: filterExpect(call.expect, () => keep(position++)) }));
  };
  const positions: number[] = [];
  keeping((position) => positions.push(position) > 0);
  return ddmin(positions, (some) => {
    const kept = new Set(some);
    return offer(keeping((position) => kept.has(position)));
  });
};

/** A text with only some of its words. White space at either end counts as a word, and none is added there. */
function wordsJoined(words: string[]): string {
  const first = words.findIndex((word) => word.trim());
  return words.map((word, index) => (index === first ? word.trimStart() : word)).join("");
}

async function shorten(search: Search, document: Document, isNeeded: (word: string) => boolean): Promise<void> {
  const { best, offer } = search;
  const changed = (changes: Partial<Document>): Scenario => ({
    ...best,
    documents: best.documents.map((each) => (each === document ? { ...each, ...changes } : each)),
  });
  const plain = `Note ${document.label}`;
  const title = document.title !== plain && (await offer(changed({ title: plain }))) ? plain : document.title;
  const words = document.content.match(/^\s+|\s*\S+|\s+$/g) ?? [];
  const needed = words.map(isNeeded);
  const keeping = (some: number[]): Promise<boolean> => {
    const kept = new Set(some);
    return offer(
      changed({ title, content: wordsJoined(words.filter((_, index) => needed[index] || kept.has(index))) }),
    );
  };
  const spare = [...words.keys()].filter((index) => !needed[index]);
  if (await keeping([])) return;
  // A failure that needs sheer length would take a trial for every word, so a long text is cut in a few large parts.
  const size = Math.ceil(spare.length / (spare.length > 64 ? 16 : 64));
  const parts = Array.from({ length: Math.ceil(spare.length / size) }, (_, i) => spare.slice(i * size, (i + 1) * size));
  await ddmin(parts, (some) => keeping(some.flat()));
}

/** Beyond this many documents, the failure is about their number and shorter texts would not help its reader. */
const MOST_SHORTENED = 4;

/** Drops words, but no token and none that a query has, and only where no brain could rightly read the rest otherwise. */
const shortenTexts: Reduction = async (search) => {
  const { best, cut, symptom } = search;
  const calls = best.script.flat();
  const readsText =
    calls.some(({ operation }) => OPERATIONS[operation].subject === "claim") ||
    traitsOf(calls).some((traits) => traits.wholeText);
  if (readsText || symptom.manner === "duplicate" || best.documents.length > MOST_SHORTENED) return;
  const asked = new Set(
    calls.flatMap((call) => wordsOf((takesDocument(call.operation) ? call.or_search : call.subject) ?? "")),
  );
  const isNeeded = (word: string): boolean =>
    tokensIn(word, cut).length > 0 || wordsOf(word).some((each) => asked.has(each));
  for (const { label, content } of best.documents) {
    // Without a token of its own, a shortened text could pass for a copy of another.
    const others = best.documents.flatMap((each) => (each.label === label ? [] : tokensIn(each.content, cut)));
    const document = search.best.documents.find((each) => each.label === label);
    if (document && tokensIn(content, cut).some((token) => !others.includes(token)))
      await shorten(search, document, isNeeded);
  }
};

const STRUCTURAL = [focus, serialise, dropDocuments, dropCalls, dropExpectations];

/** Applies the reductions until none finds anything more. Texts come last, when few are left. */
export async function reduce(search: Search, { texts }: { texts: boolean }): Promise<void> {
  for (let before: Scenario | undefined; before !== search.best; ) {
    before = search.best;
    for (const reduction of STRUCTURAL) await reduction(search);
  }
  if (texts) await shortenTexts(search);
}
