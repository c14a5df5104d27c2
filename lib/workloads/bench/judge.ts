import { startOf } from "../../adapters/shorten.js";
import type { Corpus } from "../../checks/corpus.js";
import { errorResult, type RepResult, skippedResult } from "../../checks/rep-result.js";
import {
  type Load,
  type QueryResult,
  type QuerySet,
  type Search,
  type WorstQuery,
  worstFirst,
} from "../../checks/retrieval/measurement.js";
import { rankingOf, scoreRanking } from "../../checks/retrieval/metrics.js";
import { counted, excerpt } from "../../system/plain-text.js";
import { type Assessment, type Context, type Performed, RepError } from "../workload.js";
import { answerAll } from "./answer.js";
import { copiesByLabel, unstamped } from "./corpus.js";
import { BENCH_DEFAULTS } from "./settings.js";

function scored(set: QuerySet, searches: Search[], depth: number): QueryResult[] {
  const copies = copiesByLabel(set);
  return set.queries.map(({ id, text, kind, judgements, baseline }, index) => {
    const { error, ms, reply_chars, results } = searches[index] as Search;
    const returned = results.map(({ document }) => document);
    const ranking = rankingOf(returned, judgements, copies, depth);
    const scores = error === undefined ? scoreRanking(ranking, judgements) : undefined;
    return {
      id,
      text,
      kind,
      judgements,
      error,
      ranking,
      scores,
      bm25: scoreRanking(baseline, judgements),
      ms,
      reply_chars,
    };
  });
}

function worstOf({ documents }: Corpus, queries: QueryResult[], searches: Search[]): WorstQuery[] {
  const rated = queries.flatMap((query, index) =>
    query.scores && query.judgements.some(([, grade]) => grade > 0)
      ? { query, index, ndcg: query.scores["ndcg@10"], bm25_ndcg: query.bm25["ndcg@10"] }
      : [],
  );
  const shown = (document: string | null, text = ""): WorstQuery["wanted"][number] => ({
    document,
    text: startOf(text, 300),
  });
  return worstFirst(rated).map(({ query: { id, text, kind, judgements }, index, ndcg, bm25_ndcg }) => ({
    ...{ id, text, kind, ndcg, bm25_ndcg },
    wanted: judgements
      .filter(([, grade]) => grade > 0)
      .slice(0, 5)
      .map(([label]) => shown(label, documents.filter((each) => each.label === label).map(unstamped)[0])),
    returned: (searches[index]?.results ?? []).slice(0, 5).map((each) => shown(each.document, each.text)),
  }));
}

/** What bears on the figures and is no error. Each begins with its subject, by which a summary groups them. */
function notesOf({ capabilities, settings }: Context, set: QuerySet, load: Load, queries: QueryResult[]): string[] {
  const {
    max_content,
    max_query = Number.POSITIVE_INFINITY,
    max_results = Number.POSITIVE_INFINITY,
  } = capabilities.limits;
  const long = set.queries.filter(({ text }) => text.length > max_query).length;
  const ranked = queries.flatMap(({ ranking }) => ranking);
  const untraced = ranked.filter((document) => document === null).length;
  const notes = [
    untraced > ranked.length / 20 &&
      `Untraceable, and so counted as wrong: ${untraced} of ${ranked.length} results. If they are the dataset's documents, the figures are too low; have the profile read each result's id or title.`,
    load.refused && `Refused, and so never found: ${counted(load.refused, "document")}, such as ${load.first_refusal}`,
    load.held &&
      `In the server already, and so not stored: ${counted(load.held, "document")}, such as ${load.first_held}.`,
    load.duplicates && `Taken for duplicates: ${counted(load.duplicates, "document")}.`,
    set.cut && `Cut to the target's ${max_content} characters: ${counted(set.cut, "document")}.`,
    long && `Cut to the target's ${max_query} characters for a query: ${counted(long, "question")}.`,
    max_results < (settings.bench?.depth ?? 0) && `Short lists: the target returns at most ${max_results} results.`,
    load.shown < load.sampled &&
      `Not found by their own text: ${load.sampled - load.shown} of ${load.sampled} sampled documents, after waiting ${settings.target.index_wait_s} s (index_wait_s).`,
  ];
  return notes.filter((note) => typeof note === "string");
}

function resultOf(queries: QueryResult[], modelError: string | undefined): RepResult {
  const failed = queries.filter(({ error }) => error !== undefined);
  const [first] = failed;
  if (first) {
    const which = `${first.id} "${excerpt(first.text, 80)}"`;
    return errorResult(
      "undetermined",
      `${failed.length} of ${queries.length} searches failed; the first, ${which}: ${first.error}`,
    );
  }
  if (modelError)
    return errorResult("infrastructure", `the searches were measured, and the model failed: ${modelError}`);
  const ndcg = queries.reduce((sum, { scores }) => sum + (scores?.["ndcg@10"] ?? 0), 0) / queries.length;
  const reason = `Measured: nDCG@10 is ${ndcg.toFixed(3)} over ${counted(queries.length, "question")}.`;
  return { ...skippedResult(reason), outcome: "pass", score: Math.round(1000 * ndcg) / 10 };
}

/** Scores the stored searches. A repetition passes when all of them were answered, whatever they found. */
export async function judgeSearches(context: Context, performed: Performed): Promise<Assessment> {
  const { corpus, progress, searches } = performed;
  const [{ query_set: set }, { load }, { bench, target }] = [corpus, progress, context.settings];
  if (!set || !load || !searches) return { result: skippedResult(`${performed.stopped}`) };

  const queries = scored(set, searches, bench?.depth ?? BENCH_DEFAULTS.depth);
  // A profile that reads the wrong part of a reply would make any server score zero.
  if (target.ops && !load.shown && queries.every(({ error, ranking }) => !error && !ranking.some(Boolean)))
    throw new RepError(
      "undetermined",
      `no search showed any of the documents, not even one for a document's own text after ${target.index_wait_s} s; raise index_wait_s if the server indexes slowly, or run \`brainproof doctor\` to check the profile`,
    );
  const { answers = [], error = undefined } = bench?.answers ? await answerAll(context, set, searches) : {};
  return {
    result: resultOf(queries, error),
    notes: notesOf(context, set, load, queries),
    measurement: {
      ...{ documents: corpus.documents.length, load, searchable_ms: progress.lag_ms },
      queries: queries.map((query, index) => ({ ...query, answer: answers[index] })),
      worst: worstOf(corpus, queries, searches),
    },
  };
}
