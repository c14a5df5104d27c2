import type { QueryResult } from "../../checks/retrieval/measurement.js";
import { headlineOf } from "../../engine/bench-summary.js";
import type { Report } from "./report.js";

/** The columns are parted by spaces, so a space in an id is written as `%20`. */
const word = (id: string): string => id.replace(/[\s\p{Cc}%]/gu, encodeURIComponent) || "%00";

const queriesOf = ({ run: { bench } }: Report): QueryResult[] => (bench && headlineOf(bench)?.queries) ?? [];

/**
 * The rankings as a TREC run. Scores fall with the rank, so that trec_eval keeps the server's order. It ignores a query
 * that has no line, which suits one that failed; one that found nothing gets a line that matches no document.
 */
export const trec = (report: Report): string =>
  queriesOf(report)
    .filter(({ scores }) => scores)
    .flatMap(({ id, ranking }) =>
      (ranking.length ? ranking : [null]).map((document, index, { length }) => {
        const name = document === null ? `%untraced-${index + 1}` : word(document);
        return `${word(id)} Q0 ${name} ${index + 1} ${length - index} brainproof\n`;
      }),
    )
    .join("");

/** The judgements in TREC's form. Its second column is free, and marks the file as ours. */
export const qrels = (report: Report): string =>
  queriesOf(report)
    .flatMap(({ id, judgements }) =>
      judgements.map(([document, grade]) => `${word(id)} brainproof ${word(document)} ${grade}\n`),
    )
    .join("");
