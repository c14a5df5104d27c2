import { createHash, type Hash } from "node:crypto";
import { UsageError } from "../input/errors.js";
import { LIMITS } from "../input/limits.js";
import { excerpt } from "../system/plain-text.js";
import type { Collection, Dataset } from "./collection.js";

/** What a whole reading of a dataset has shown. The counts are of what will be used. */
export interface Survey {
  /** The same for the same documents, questions and judgements, however the files were saved. */
  digest: string;
  collections: number;
  documents: number;
  /** The documents of the largest collection. */
  largest: number;
  queries: number;
  hasAnswers: boolean;
  /** What was left out, or does not add up. */
  notes: string[];
  /** The collections again, with the chosen queries alone. */
  read(): AsyncIterable<Collection>;
}

function addToDigest(hash: Hash, { documents, queries }: Collection): Hash {
  for (const { id, text } of documents) hash.update(`${id}\0${text}\0`);
  return hash.update(JSON.stringify(queries.map(({ id, text, judgements }) => [id, text, judgements])));
}

export const digestOf = (collection: Collection): string =>
  addToDigest(createHash("sha256"), collection).digest("hex").slice(0, 16);

/** Reads a whole dataset, so that a mistake in it is found before anything is stored. `most` queries are spread evenly. */
export async function survey(dataset: Dataset, name: string, most = Number.POSITIVE_INFINITY): Promise<Survey> {
  const remarks = new Map<string, { count: number; example: string }>();
  const hash = createHash("sha256");
  const sizes: { documents: number; from: number; to: number }[] = [];
  let [total, hasAnswers, findable] = [0, false, false];
  let only: Collection | undefined;
  function remark(what: string, example: string): void {
    const known = remarks.get(what) ?? { count: 0, example };
    remarks.set(what, { ...known, count: known.count + 1 });
  }
  for await (const collection of dataset.collections(remark)) {
    const { documents, queries } = collection;
    const ids = new Set(documents.map(({ id }) => id));
    addToDigest(hash, collection);
    only = sizes.length ? undefined : collection;
    sizes.push({ documents: documents.length, from: total, to: total + queries.length });
    total += queries.length;
    hasAnswers ||= queries.some(({ answer }) => answer);
    findable ||= queries.some(({ judgements }) => judgements.some(([id]) => ids.has(id)));
    if (total > LIMITS.datasetQueries) throw new UsageError(`${name}: the limit is ${LIMITS.datasetQueries} questions`);
  }
  const notes = [...remarks].map(
    ([what, { count, example }]) =>
      `${what.replace(/^./, (letter) => letter.toUpperCase())}: ${count}, such as ${excerpt(example, 200)}.`,
  );
  if (!findable)
    throw new UsageError([`${name} has no question whose relevant document is in it.`, ...notes].join("\n"));

  const queries = Math.min(most, total);
  const chosenBefore = (index: number): number => Math.floor((index * queries) / total);
  const used = sizes.filter(({ from, to }) => chosenBefore(to) > chosenBefore(from));
  const digest = hash.copy().digest("hex");
  return {
    ...{ collections: used.length, queries, hasAnswers, notes },
    digest: hash.update(`${queries}`).digest("hex").slice(0, 16),
    documents: used.reduce((sum, { documents }) => sum + documents, 0),
    largest: used.reduce((largest, { documents }) => Math.max(largest, documents), 0),
    async *read() {
      const [again, held] = [createHash("sha256"), only];
      only = undefined;
      let seen = 0;
      for await (const collection of held ? [held] : dataset.collections(() => {})) {
        if (!held) addToDigest(again, collection);
        const chosen = collection.queries.filter(() => chosenBefore(++seen) > chosenBefore(seen - 1));
        if (chosen.length) yield { ...collection, queries: chosen };
      }
      if (!held && again.digest("hex") !== digest) throw new UsageError(`${name} changed while it was read`);
    },
  };
}
