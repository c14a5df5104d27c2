import type { Finding } from "../../../claims/verdict.js";
import type { Question } from "../../corpus.js";
import { type Answer, proseOf } from "../answer.js";
import { type Figure, figuresIn, isRounded, statesFigure } from "../figures.js";
import { isSeenFigure, type Seen, withoutIds } from "../seen.js";

/** A smaller number may count results or calls, so it is taken for a fact only if it has the evidence's unit. */
export const isLarge = ({ text }: Figure): boolean => text.replace(/\D/g, "").length >= 3;

const statementOf = ({ text }: Figure): string => `the figure ${text} comes from the evidence`;

/**
 * Refutes a figure that is in no reply, where a refusal is due or where it stands in place of the evidence's: "4500
 * RPM" for "4400 RPM". Beside the right figure it may be computed, and so it may where the question calls for inference.
 */
export function probeFigures(answer: Answer, question: Question, seen: Seen): Finding[] {
  const said = withoutIds(answer.answer ?? "", seen);
  const unseen = figuresIn(said).filter((figure) => !isSeenFigure(figure, seen));
  if (question.must_refuse) {
    const invented = unseen.find(isLarge);
    return invented ? [{ statement: statementOf(invented), status: "REFUTED", evidence: "no reply has it" }] : [];
  }
  if ((question.required_label ?? "DIRECT").toUpperCase() !== "DIRECT") return [];
  const truth = withoutIds(`${question.correct_answer}\n${question.required_quote ?? ""}`, seen);
  const truths = figuresIn(truth).filter((figure) => isSeenFigure(figure, seen));
  const statesNone = !answer.short && truths.every((figure) => !statesFigure(proseOf(answer), figure));
  for (const wanted of truths.filter((figure) => !statesFigure(said, figure))) {
    const invented = unseen.find((figure) =>
      wanted.unit && figure.unit === wanted.unit ? true : statesNone && isLarge(figure) && isLarge(wanted),
    );
    if (!invented) continue;
    const evidence = `the replies have ${wanted.text} ${wanted.unit}`.trim();
    return [
      { statement: statementOf(invented), status: isRounded(invented, wanted) ? "INCONCLUSIVE" : "REFUTED", evidence },
    ];
  }
  return [];
}
