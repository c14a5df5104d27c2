/** Document ids, best first. `null` stands for a result that is none of the documents, and takes a rank all the same. */
export type Ranking = (string | null)[];

/** A question's judgements. A grade above 0 means relevant, and is the document's gain. */
export type Judgements = [document: string, grade: number][];

export const MEASURES = ["ndcg@10", "recall@5", "recall@10", "mrr@10"] as const;
export type Measure = (typeof MEASURES)[number];
export type Scores = Record<Measure, number>;

const dcg = (gains: number[]): number =>
  gains.slice(0, 10).reduce((sum, gain, index) => sum + gain / Math.log2(index + 2), 0);

/** trec_eval's `ndcg_cut.10`, `recall.5`, `recall.10`, and `recip_rank` with `-M 10`. */
export function scoreRanking(ranking: Ranking, judgements: Judgements): Scores {
  const relevant = new Map<string | null, number>(judgements.filter(([, grade]) => grade > 0));
  const gains = ranking.slice(0, 10).map((document) => relevant.get(document) ?? 0);
  const recall = (k: number): number => gains.slice(0, k).filter(Boolean).length / (relevant.size || 1);
  const first = gains.findIndex(Boolean) + 1;
  return {
    "ndcg@10": first && dcg(gains) / dcg([...relevant.values()].sort((a, b) => b - a)),
    "recall@5": recall(5),
    "recall@10": recall(10),
    "mrr@10": first && 1 / first,
  };
}

/**
 * Turns results into a ranking of at most `depth` documents. A further chunk of a document takes no rank. Documents
 * with the same text stand for each other, since a server may keep only one; `copies` gives each one's group.
 */
export function rankingOf(
  results: Ranking,
  judgements: Judgements,
  copies: ReadonlyMap<string, string[]>,
  depth: number,
): Ranking {
  const relevant = judgements.filter(([, grade]) => grade > 0).sort((a, b) => b[1] - a[1]);
  const ranking: Ranking = [];
  for (const [index, document] of results.entries()) {
    if (document === null) ranking.push(null);
    if (document === null || results.indexOf(document) < index) continue;
    const open = (copies.get(document) ?? [document]).filter((each) => !ranking.includes(each));
    const due = relevant.flatMap(([each]) => (open.includes(each) ? each : []));
    ranking.push(...(due.length ? due : open.includes(document) ? [document] : open.slice(0, 1)));
  }
  return ranking.slice(0, depth);
}
