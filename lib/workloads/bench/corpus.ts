import { canary, randomFrom, shuffled } from "../../cases/draws.js";
import { TEST_DOMAIN } from "../../cases/script-schema.js";
import type { Draw } from "../../cases/values.js";
import { type Corpus, runLabel } from "../../checks/corpus.js";
import { Bm25Index } from "../../checks/retrieval/bm25.js";
import type { QuerySet } from "../../checks/retrieval/measurement.js";
import { rankingOf } from "../../checks/retrieval/metrics.js";
import type { Capabilities } from "../../contract/adapter.js";
import { contentKey, type Document } from "../../contract/document.js";
import { cutTo, fittedTitle, paddingFor } from "../../contract/fit.js";
import type { Collection, SourceDocument } from "../../datasets/collection.js";
import { groupBy } from "../../system/group-by.js";

function alike(documents: SourceDocument[], keyOf: (text: string) => string): SourceDocument[][] {
  return [...groupBy(documents, ({ text }) => keyOf(text)).values()].filter(({ length }) => length > 1);
}

/** Most texts differ at their start, which is much cheaper to compare. */
const copiesAmong = (documents: SourceDocument[]): string[][] =>
  alike(documents, (text) => contentKey(text.slice(0, 120)).slice(0, 40))
    .flatMap((group) => alike(group, contentKey))
    .map((group) => group.map(({ id }) => id));

/** Each document's group of copies. */
export const copiesByLabel = ({ copies }: Pick<QuerySet, "copies">): Map<string, string[]> =>
  new Map(copies.flatMap((group) => group.map((label) => [label, group])));

/** The baseline ranks the dataset's own texts, so it is the same beside every server. */
function querySet(documents: SourceDocument[], { queries }: Collection, cut: number): QuerySet {
  const index = new Bm25Index(documents.map(({ text }) => text));
  const copies = copiesAmong(documents);
  const groups = copiesByLabel({ copies });
  return {
    queries: queries.map((query) => {
      const found = index.search(query.text, 10).map(({ document }) => documents[document]?.id ?? null);
      return { ...query, baseline: rankingOf(found, query.judgements, groups, 10) };
    }),
    dates: documents.flatMap(({ id, date }) => (date ? [[id, date]] : [])),
    ...{ copies, cut },
  };
}

const stampOf = (token: string): string => ` (ref ${token})`;

export const unstamped = ({ content, source_id }: Document): string => content.split(stampOf(source_id))[0] ?? content;

/**
 * A collection as it goes to the brain. A dataset's ids and its order can give the answer away, so a document gets a
 * fresh token for its id and title, and the documents are shuffled unless they are `ordered`.
 */
export function benchCorpus(
  collection: Collection,
  ordered: boolean,
  { run_id, test_id, rep, seed }: Draw,
  { limits, disposable, operations }: Capabilities,
): Corpus {
  const random = randomFrom(JSON.stringify([run_id, test_id, rep]));
  const sources = ordered ? collection.documents : shuffled(randomFrom(`order ${seed}`), collection.documents);
  // What cannot be deleted must not turn up in the searches of a later collection.
  const domain = disposable || operations.delete ? TEST_DOMAIN : `${TEST_DOMAIN}-${canary(random)}`;
  let cut = 0;
  const documents = sources.map(({ id, text }): Document => {
    const token = canary(random);
    // A user's server may hold the very same text, and has to keep ours apart from it.
    const stamp = disposable ? "" : stampOf(token);
    const room = (limits.max_content ?? Number.POSITIVE_INFINITY) - stamp.length;
    if (text.length > room) cut++;
    const content = cutTo(text, room) + stamp;
    return {
      ...{ label: id, source_id: token, title: fittedTitle(token, limits), version: 1, domain, stored: true },
      content: limits.min_content ? content + paddingFor([{ content }], limits) : content,
    };
  });
  return {
    ...{ origin: "dataset", tokens: { RUN: runLabel(run_id, rep) }, documents, questions: [], script: [] },
    query_set: querySet(sources, collection, cut),
  };
}
