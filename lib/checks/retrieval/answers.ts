import { stemmer } from "stemmer";
import { wordsOf } from "../../claims/words.js";

const stemsOf = (text: string): string[] =>
  wordsOf(text)
    .filter((word) => !["a", "an", "the", "and"].includes(word))
    .map((word) => stemmer(word));

/** An answer is `correct` if it has every word of the dataset's. `f1` also counts the words that it has too many. */
export function scoreAnswer(given: string, expected: string): { correct: boolean; f1: number } {
  const [said, wanted] = [stemsOf(given), stemsOf(expected)];
  const unused = [...said];
  const shared = wanted.filter((word) => unused.includes(word) && unused.splice(unused.indexOf(word), 1)).length;
  return {
    correct: shared > 0 && wanted.every((word) => said.includes(word)),
    f1: shared && (2 * shared) / (said.length + wanted.length),
  };
}
