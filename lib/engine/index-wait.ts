import { setTimeout as sleep } from "node:timers/promises";
import type { Session } from "../adapters/session.js";
import type { Item } from "../adapters/trace.js";
import { type Corpus, currentDocuments, type Document, type ScriptCall } from "../cases/corpus.js";
import { canFetch, type Lookup, lookUp, type Probe } from "./lookup.js";

/** The labels of the documents that a call expects a search, a pack or a verification to return. */
export function soughtBy({ operation, expect }: ScriptCall): string[] {
  if (operation === "fetch") return [];
  return [
    ...(expect.returns ?? []),
    ...[expect.first, expect.content, expect.title].filter((label) => label !== undefined),
  ];
}

/** The same for one target, on which a fetch may be a search. */
export const soughtOn = (session: Session, call: ScriptCall): string[] =>
  call.or_search && call.expect.found !== false && !canFetch(session) ? [call.subject] : soughtBy(call);

/** The stored documents that the questions or the script will look for, and that must therefore be searchable. */
export function requiredDocuments(corpus: Corpus, session: Session, withQuestions: boolean): Set<Document> {
  const labels = new Set(corpus.script.flat().flatMap((call) => soughtOn(session, call)));
  const ids = new Set(withQuestions ? corpus.questions.flatMap((question) => question.required_source_ids) : []);
  return new Set(
    currentDocuments(corpus.documents).filter(({ label, source_id }) => labels.has(label) || ids.has(source_id)),
  );
}

export interface Wait {
  session: Session;
  probeOf(document: Document): Probe | undefined;
  /** When the documents were acknowledged, and when to give up on them, in milliseconds since 1970. */
  since: number;
  until: number;
  signal: AbortSignal;
  /** Whether to hand back to the caller instead of going on after a pause of this length. */
  handBack?(pauseMs: number): boolean;
}

export interface Waited {
  /** The documents that have not shown, with the last lookup of the first. */
  missing: Document[];
  last?: Lookup;
  /** When the last one that was late showed; 0 if none was late. */
  lagMs: number;
  /** Set when the wait was handed back, and is not over. */
  pauseMs?: number;
}

function showsEarlier({ reading }: Lookup, { source_id, version, content }: Document, session: Session): boolean {
  const earlier = session.documents.filter((each) => each.source_id === source_id && each.version < version);
  const isEarlier = ({ text = "", version: shown = version }: Item): boolean =>
    shown < version || (!content.includes(text) && earlier.some((each) => each.content.includes(text)));
  return earlier.length > 0 && (reading?.items ?? []).filter(({ id }) => id === source_id).every(isEarlier);
}

/** Looks for each document in turn, and waits for one that is not there yet. */
export async function waitForIndex(
  documents: Document[],
  { session, probeOf, since, until, signal, handBack }: Wait,
): Promise<Waited> {
  let lagMs = 0;
  for (const [index, document] of documents.entries()) {
    for (let late = false; ; late = true) {
      const asked = Date.now();
      const last = await lookUp(session, document, probeOf(document), { by: "harness" });
      // An earlier version that is still there at the end of the wait is for the checks to report.
      if (
        last.presence === "unknown" ||
        (last.presence === "present" && (asked >= until || !showsEarlier(last, document, session)))
      ) {
        if (late) lagMs = asked - since;
        break;
      }
      const missing = documents.slice(index);
      if (asked >= until) return { missing, last, lagMs };
      // A fifth of the time so far: the lag is known to within that, and a long wait takes few calls.
      const pauseMs = Math.ceil(Math.min(Math.max(20, (asked - since) / 5), until - asked));
      if (handBack?.(pauseMs)) return { missing, lagMs, pauseMs };
      await sleep(pauseMs, undefined, { signal });
    }
    if (index + 1 < documents.length && handBack?.(0))
      return { missing: documents.slice(index + 1), lagMs, pauseMs: 0 };
  }
  return { missing: [], lagMs };
}
