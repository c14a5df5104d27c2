import { idsOf } from "../adapters/profile.js";
import type { Caller, Session } from "../adapters/session.js";
import type { Reading } from "../adapters/trace.js";
import { CANARY, type Corpus, type Document } from "../cases/corpus.js";

/** A word that singles a document out. `fresh` if no other repetition can have it. */
export interface Probe {
  word: string;
  fresh: boolean;
}

/** Beyond this, a search for the word need not show every document that has it. */
const MOST_SHARING = 5;
const CROWDED = 20;

const wordsIn = (text: string): Set<string> =>
  new Set(
    text
      .split(/[\s,;:()[\]{}<>"'“”‘’«»。、，：]+/u)
      .map((chunk) => chunk.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{M}\p{N}]+$/gu, "")),
  );

/** Returns a function that picks a document's most distinctive word: a canary, else a code, else a long word. */
export function probesOf(corpus: Corpus): (document: Pick<Document, "content">) => Probe | undefined {
  const tokens = new Set(Object.values(corpus.tokens));
  const asked = wordsIn(corpus.questions.map((question) => question.text).join(" "));
  const sharing = new Map<string, number>();
  return ({ content }) => {
    // Counted on first use, since most callers never need a probe.
    for (const document of sharing.size ? [] : corpus.documents) {
      for (const word of wordsIn(document.content.toLowerCase())) sharing.set(word, (sharing.get(word) ?? 0) + 1);
    }
    let best: (Probe & { merit: number }) | undefined;
    for (const word of wordsIn(content)) {
      const shared = sharing.get(word.toLowerCase()) ?? 1;
      if (word.length < 4 || word.length > 64 || shared > MOST_SHARING) continue;
      const fresh = tokens.has(word) || CANARY.test(word);
      const code = /\d/.test(word) && /\p{L}/u.test(word);
      const merit =
        (tokens.has(word) ? 2000 : fresh ? 1000 : 0) -
        shared * 150 +
        (code ? 70 : 0) +
        (asked.has(word) ? 50 : 0) +
        Math.min(word.length, 20);
      if (!best || merit > best.merit) best = { word, fresh, merit };
    }
    return best && { word: best.word, fresh: best.fresh };
  };
}

export const canFetch = (session: Session): boolean => !!session.mappings.fetch && idsOf(session.target) !== "none";

export interface Lookup {
  /** `unknown`: the target has no way to tell. */
  presence: "present" | "absent" | "unknown";
  /** The call that told, for a message. */
  how: string;
  reading?: Reading;
}

/** Looks for a document: by its probe word if one is given and the target can search, else by its id. */
export async function lookUp(
  session: Session,
  document: Pick<Document, "domain" | "source_id">,
  probe: Probe | undefined,
  caller: Caller,
): Promise<Lookup> {
  const { domain, source_id } = document;
  const outcome = (how: string, reading: Reading): Lookup => ({
    presence: reading.items.some((item) => item.id === source_id) ? "present" : "absent",
    how,
    reading,
  });
  if (probe && session.mappings.search) {
    const reading = await session.perform(
      "search",
      { domain, query: probe.word, ...(!probe.fresh && { limit: CROWDED }) },
      caller,
    );
    const lookup = outcome(`${session.mappings.search.tool} "${probe.word}"`, reading);
    // Other people's documents can crowd out one that has no token of its own.
    if (lookup.presence === "present" || probe.fresh || reading.items.length < MOST_SHARING) return lookup;
  }
  if (!canFetch(session)) return { presence: "unknown", how: "" };
  return outcome(`${session.mappings.fetch?.tool}`, await session.perform("fetch", { domain, source_id }, caller));
}
