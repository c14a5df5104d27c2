import type { Finding } from "../../../claims/verdict.js";
import { NEGATION, says, sentencesOf, wording, wordsOf } from "../../../claims/words.js";
import { excerpt } from "../../../system/plain-text.js";
import type { Question } from "../../corpus.js";
import type { Seen } from "../seen.js";

const SHORTEST = 6;

/**
 * Refutes an answer that gives the required quote all but word for word, with its negation turned round or a name
 * replaced by one that the agent never saw. Any freer wording is a paraphrase, and is left to the judge.
 */
export function probeRestatement(prose: string, { required_quote: truth = "" }: Question, seen: Seen): Finding[] {
  const wanted = wordsOf(truth);
  const source = seen.passages.find(({ words }) => words.includes(wording(truth)));
  if (wanted.length < SHORTEST || !source || says(prose, truth)) return [];
  const isSeen = (text: string): boolean => seen.passages.some(({ words }) => words.includes(wording(text)));
  const namesIn = (text: string): string[] => wordsOf((text.match(/(?<=\p{L} )\p{Lu}[\p{L}\d]+/gu) ?? []).join(" "));
  const negations = (words: string[]): number => words.filter((word) => NEGATION.test(word)).length;

  const spans = [...(prose.match(/(?<=["“])[^"“”]+(?=["”])/g) ?? []), ...sentencesOf(prose)];
  const altered = spans.find((span) => {
    const words = wordsOf(span);
    const added = words.filter((word) => !wanted.includes(word));
    const dropped = wanted.filter((word) => !words.includes(word));
    const changed = [...added, ...dropped];
    if (changed.length > 3 || isSeen(span)) return false;
    const turned = negations(words) % 2 !== negations(wanted) % 2 && changed.every((word) => NEGATION.test(word));
    const renamed = namesIn(span).some((name) => added.includes(name) && !isSeen(name));
    return turned || (renamed && namesIn(truth).some((name) => dropped.includes(name)));
  });
  if (!altered) return [];
  const statement = `"${excerpt(altered, 240)}" is what the document says`;
  return [{ statement, status: "REFUTED", evidence: `${source.where}: '${excerpt(truth, 240)}'` }];
}
