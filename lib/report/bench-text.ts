import type { WorstQuery } from "../checks/retrieval/measurement.js";
import { type Bench, headlineOf } from "../engine/bench-summary.js";
import { answerRows, INTERVAL_NOTE, qualityRows, score, speedRows } from "../results/bench-rows.js";
import { oneLine } from "../results/wording.js";
import { excerpt } from "../system/plain-text.js";
import { table } from "./table.js";

const WORST_SHOWN = 3;

function worstText({ id, text, ndcg, bm25_ndcg, wanted, returned }: WorstQuery): string {
  const line = (lead: string, [first]: WorstQuery["wanted"]): string =>
    `    ${lead} ${first ? `${excerpt(first.document ?? "(untraceable)", 30)}: ${excerpt(first.text, 80)}` : "nothing"}`;
  return [
    `  ${excerpt(id, 30)}: ${excerpt(text, 90)} (nDCG@10 ${score(ndcg)}, BM25 ${score(bm25_ndcg)})`,
    line("wanted:", wanted),
    line("first: ", returned),
  ].join("\n");
}

/** A bench's tables, its worst questions, and what is worth knowing about its dataset. */
export function benchTexts(bench: Bench): string[] {
  const [quality, answers] = [table(qualityRows(bench)), table(answerRows(bench))];
  const worst = headlineOf(bench)?.worst.slice(0, WORST_SHOWN) ?? [];
  return [
    quality && `${quality}\n${INTERVAL_NOTE}`,
    table(speedRows(bench)),
    answers && `The model's answers, scored by their words:\n${answers}`,
    worst.length ? ["The worst questions:", ...worst.map(worstText)].join("\n") : "",
    bench.notes.map(oneLine).join("\n"),
  ];
}
