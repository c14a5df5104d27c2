import { TEST_DOMAIN } from "../../cases/script-schema.js";
import { documentOf, optionNames, type ScriptCall } from "../../checks/corpus.js";
import type { Document } from "../../contract/document.js";
import { isWrite, takesDocument } from "../../contract/operations/index.js";
import { ddmin } from "../shrink/ddmin.js";
import type { Cut } from "../tokens.js";

// The expected state judges any script, so every part of a history can be dropped or made plainer by itself.

export interface Draft {
  documents: Document[];
  script: ScriptCall[][];
  own_server: boolean;
}

export interface Reduction {
  best: Draft;
  /** Makes a candidate the best if it still fails in the same way. Throws when the time is up. */
  offer(candidate: Draft): Promise<boolean>;
  cut: Cut;
  /** The smallest part by which a text may be shortened. */
  grain: "sentence" | "word" | "character";
  /** The id that a case gives a document by default. */
  plainId(label: string): string;
}

/** A call, or a restart or kill, with the number of its step. */
type Part = { step: number } & ({ call: ScriptCall } | Pick<ScriptCall, "after" | "killed">);

const partsOf = (script: ScriptCall[][]): Part[] =>
  script.flatMap((calls, step) =>
    calls.flatMap(({ after, killed, ...call }): Part[] => [
      ...(after ? [{ step, after }] : []),
      ...(killed ? [{ step, killed }] : []),
      { step, call: call as ScriptCall },
    ]),
  );

/** A draft of these parts, with only the documents that they name. */
function withParts(draft: Draft, parts: Part[]): Draft {
  const steps = new Map<number, ScriptCall[]>();
  const killed = new Set(parts.flatMap((part) => ("killed" in part ? part.step : [])));
  let after: ScriptCall["after"];
  for (const part of parts) {
    if ("after" in part) after = part.after;
    if (!("call" in part)) continue;
    const first = { ...part.call, ...(after && { after }), ...(killed.has(part.step) && { killed: true as const }) };
    if (!steps.get(part.step)?.push(part.call)) steps.set(part.step, [first]);
    after = undefined;
  }
  const script = [...steps.values()];
  const named = new Set(script.flat().flatMap(({ operation, subject }) => (takesDocument(operation) ? subject : [])));
  return { ...draft, script, documents: draft.documents.filter(({ label }) => named.has(label)) };
}

export const upTo = (draft: Draft, step: number): Draft => withParts(draft, partsOf(draft.script.slice(0, step + 1)));

const mapCalls = (draft: Draft, change: (call: ScriptCall) => ScriptCall): Draft => ({
  ...draft,
  script: draft.script.map((calls) => calls.map(change)),
});

const mapDocuments = (draft: Draft, change: (document: Document) => Document): Draft => ({
  ...draft,
  documents: draft.documents.map(change),
});

const withoutProcesses = (draft: Draft): Draft =>
  mapCalls(draft, ({ process, after, killed, ...call }) => call as ScriptCall);

const inSequence = (draft: Draft): Draft => ({
  ...draft,
  script: draft.script.flatMap((calls) =>
    calls[0]?.killed ? [calls] : calls.map(({ delay_ms, ...call }) => [call as ScriptCall]),
  ),
});

/** What is most often enough, smallest first. A guess that holds saves many long trials. */
export function guessesFor(draft: Draft, about: string | undefined, isWrong: (call: ScriptCall) => boolean): Draft[] {
  const texts = new Set(draft.documents.flatMap(({ source_id, content }) => (source_id === about ? content : [])));
  const own = new Set(draft.documents.flatMap(({ label, content }) => (texts.has(content) ? label : [])));
  const keeping = (keeps: (write: ScriptCall) => boolean): Draft =>
    withParts(
      draft,
      partsOf(draft.script).filter((part) => {
        if (!("call" in part)) return true;
        const isLast = part.step === draft.script.length - 1;
        return isWrite(part.call.operation)
          ? keeps(part.call) || (isLast && isWrong(part.call))
          : isLast && isWrong(part.call);
      }),
    );
  // A failure that is about no document may still need a store that is not empty.
  const first = draft.script.flat().find(({ operation }) => operation === "ingest")?.subject;
  const few = keeping(({ subject }) => (own.size ? own.has(subject) : subject === first));
  return [{ ...inSequence(withoutProcesses(few)), own_server: false }, few, keeping(() => true)];
}

async function dropCalls(reduction: Reduction): Promise<void> {
  const { best, offer } = reduction;
  await ddmin(
    partsOf(best.script),
    async (kept) => kept.some((part) => "call" in part) && offer(withParts(best, kept)),
  );
}

/** An update needs the write before it, so neither can be dropped alone. Storing its text at once may do as well. */
async function foldUpdates(reduction: Reduction): Promise<void> {
  const updates = reduction.best.script.flat().filter(({ operation }) => operation === "update");
  for (const { subject } of updates) {
    const { best, offer } = reduction;
    const updated = best.documents.find(({ label }) => label === subject);
    if (!updated) continue;
    const isEarlier = (call: ScriptCall): boolean =>
      call.operation === "ingest" && documentOf(best, call.subject).source_id === updated.source_id;
    const rest = withParts(
      best,
      partsOf(best.script).filter((part) => !("call" in part && isEarlier(part.call))),
    );
    await offer(
      mapCalls(rest, (call) =>
        call.operation === "update" && call.subject === subject ? { ...call, operation: "ingest" } : call,
      ),
    );
  }
}

const MOST_DELETED = 150;

/** One process, with no restart, on the run's server, and one call at a time. */
async function calmDown(reduction: Reduction): Promise<void> {
  const { offer } = reduction;
  const steady = withoutProcesses(reduction.best);
  // A large store is given up with its server, which is quicker than deleting it.
  const own_server = steady.own_server && steady.documents.length > MOST_DELETED;
  if (!(await offer({ ...steady, own_server })) && !(await offer(steady)))
    await offer(mapCalls(reduction.best, ({ process, ...call }) => call as ScriptCall));
  await offer(inSequence(reduction.best));
}

async function dropOptions(reduction: Reduction): Promise<void> {
  const { offer } = reduction;
  const domains = [...new Set(reduction.best.script.flat().map(({ domain }) => domain))];
  const plain = (domain: string): string => [TEST_DOMAIN, `${TEST_DOMAIN}-b`][domains.indexOf(domain)] ?? domain;
  if (!(await offer(mapCalls(reduction.best, (call) => ({ ...call, domain: TEST_DOMAIN })))))
    await offer(mapCalls(reduction.best, (call) => ({ ...call, domain: plain(call.domain) })));
  for (const name of new Set(reduction.best.script.flat().flatMap(({ operation }) => optionNames(operation))))
    await offer(mapCalls(reduction.best, ({ [name]: _, ...call }) => call as ScriptCall));
  const plainer: ((document: Document) => Document)[] = [
    ({ metadata, ...document }) => document,
    ({ tags, ...document }) => document,
    ({ send_version, ...document }) => ({ ...document, version: 1 }),
    (document) => ({ ...document, title: `Note ${document.label}` }),
  ];
  for (const change of plainer) await offer(mapDocuments(reduction.best, change));
}

const GRAINS = { sentence: /(?<=[.!?]\s|\n)/, word: /(?<=\s)/, character: /(?:)/u };

/** A text that has to stay long would take a trial for each of its parts. */
const TRIALS_PER_GRAIN = 40;

async function shorten(
  { cut, grain }: Reduction,
  text: string,
  holds: (shorter: string) => Promise<boolean>,
): Promise<void> {
  let shortest = text;
  for (const [name, pattern] of Object.entries(GRAINS)) {
    const parts =
      name === "character"
        ? cut(shortest).flatMap((piece) => (piece.placeholder ? piece.text : [...piece.text]))
        : shortest.split(pattern);
    let trials = 0;
    // Without a token, a text could be taken for someone else's.
    const isUsable = (shorter: string): boolean => trials < TRIALS_PER_GRAIN && cut(shorter).length > 1;
    shortest = (
      await ddmin(parts, async (kept) => isUsable(kept.join("")) && ++trials > 0 && holds(kept.join("")))
    ).join("");
    if (name === grain) return;
  }
}

/** Shortens one text at a time, in all the places that have it. */
async function shortenTexts(reduction: Reduction): Promise<void> {
  const { offer } = reduction;
  const calls = reduction.best.script.flat().filter(({ operation, subject }) => subject && !takesDocument(operation));
  for (const text of new Set(calls.map(({ subject }) => subject))) {
    const { best } = reduction;
    await shorten(reduction, text, (subject) =>
      offer(mapCalls(best, (call) => (call.subject === text ? { ...call, subject } : call))),
    );
  }
  for (const field of ["content", "title"] as const) {
    for (const text of new Set(reduction.best.documents.map((each) => each[field]))) {
      const { best } = reduction;
      // Two texts that came to differ only at their ends would make a lost write look like a trimmed one.
      const others = best.documents.map((each) => each[field].trim()).filter((other) => other !== text.trim());
      await shorten(
        reduction,
        text,
        async (shorter) =>
          !others.includes(shorter.trim()) &&
          offer(mapDocuments(best, (each) => (each[field] === text ? { ...each, [field]: shorter } : each))),
      );
    }
  }
}

/** Labels from D1, and the ids that a case gives by default. */
async function rename(reduction: Reduction): Promise<void> {
  const { best, offer, plainId } = reduction;
  const labels = new Map(best.documents.map(({ label }, index) => [label, `D${index + 1}`]));
  const relabelled = mapDocuments(best, (each) => {
    const label = `${labels.get(each.label)}`;
    return {
      ...each,
      label,
      title: each.title.replace(/^Note (\w+)$/, (title, old) => (labels.has(old) ? `Note ${labels.get(old)}` : title)),
    };
  });
  await offer(
    mapCalls(relabelled, (call) =>
      takesDocument(call.operation) ? { ...call, subject: `${labels.get(call.subject)}` } : call,
    ),
  );
  const owners = new Map(reduction.best.documents.toReversed().map(({ source_id, label }) => [source_id, label]));
  await offer(
    mapDocuments(reduction.best, (each) => ({ ...each, source_id: plainId(`${owners.get(each.source_id)}`) })),
  );
}

/** Reduces a history to the fewest calls that still fail. */
export async function reduceCalls(reduction: Reduction): Promise<void> {
  for (const pass of [calmDown, dropCalls, foldUpdates, calmDown]) await pass(reduction);
}

/** Makes those calls as plain, and their texts as short, as they can be. */
export async function reduceTexts(reduction: Reduction): Promise<void> {
  for (const pass of [dropOptions, dropCalls, rename, shortenTexts]) await pass(reduction);
}
