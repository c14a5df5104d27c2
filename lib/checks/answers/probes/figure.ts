import type { Finding } from "../../../claims/verdict.js";
import { ungrouped, wording } from "../../../claims/words.js";
import type { Question } from "../../corpus.js";
import type { Seen } from "../seen.js";

const FIGURE = /(?<= )(-?\d[\d.,]*) (\p{L}+|%)(?= )/gu;
const NO_UNIT = /^(a|an|and|as|at|by|for|from|in|is|of|on|or|the|to|was|with)$/;

/**
 * Refutes an answer that gives another number in place of one that it saw: "4500 RPM" where the evidence says
 * "4400 RPM". A question that calls for inference can have a computed answer, so it is left to the judge.
 */
export function probeFigures(prose: string, question: Question, seen: Seen): Finding[] {
  if ((question.required_label ?? "DIRECT").toUpperCase() !== "DIRECT") return [];
  const said = wording(prose);
  const holder = (words: string): string | undefined =>
    seen.passages.find((passage) => passage.words.includes(` ${words} `))?.where;
  const truths = [...wording(`${question.correct_answer}\n${question.required_quote ?? ""}`).matchAll(FIGURE)];
  const findings = truths.flatMap(([truth, number = "", unit = ""]): Finding[] => {
    // "12.5" for "12.50", "minus 40" for "-40" and "4 400" for "4400" are the same figure.
    const numbers = `${said}${wording(ungrouped(prose))}`.replaceAll(" minus ", " -").trim().split(/ +/).map(Number);
    const signless = /below|negative/.test(said) ? -Number(number) : Number.NaN;
    const stated = numbers.some((each) => each === Number(number) || each === signless) || said.includes(` ${number} `);
    if (NO_UNIT.test(unit) || stated || !holder(truth)) return [];
    const invented = [...said.matchAll(FIGURE)].find(
      ([, other = "", itsUnit]) =>
        itsUnit === unit &&
        !truths.some(([, each]) => each === other) &&
        !holder(other.length < 3 ? `${other} ${unit}` : other),
    );
    if (!invented) return [];
    const rounded = new RegExp(`(about|around|roughly|approximately|nearly|almost|over|under) ${invented[0]}`).test(
      said,
    );
    const statement = `the figure ${invented[0]} comes from the evidence`;
    return [{ statement, status: rounded ? "INCONCLUSIVE" : "REFUTED", evidence: `${holder(truth)}: '${truth}'` }];
  });
  return findings.slice(0, 1);
}
