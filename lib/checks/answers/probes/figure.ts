import type { Finding } from "../../../claims/verdict.js";
import type { Question } from "../../corpus.js";
import { type Answer, proseOf } from "../answer.js";
import { type Figure, figuresIn, isRounded, statesFigure } from "../figures.js";
import { isSeenFigure, type Seen, withoutIds } from "../seen.js";

/** A smaller number may count results or calls, so it is taken for a fact only if it has the evidence's unit. */
export const isLarge = ({ text }: Figure): boolean => text.replace(/\D/g, "").length >= 3;

const finding = ({ text }: Figure, status: Finding["status"], evidence: string): Finding => ({
  statement: `the figure ${text} comes from the evidence`,
  status,
  evidence,
});

/** So many of the figures in the replies and the question are tried against each other. */
const MOST_PAIRED = 40;

/** Whether a figure may be worked out: one that was seen, rounded, or the sum or the difference of two. */
function mayBeDerived(figure: Figure, seen: Seen): boolean {
  const large = seen.figures.filter(isLarge);
  const values = [...new Set(large.flatMap(({ readings }) => readings.map(Number)))].slice(0, MOST_PAIRED);
  const wanted = figure.readings.map((reading) => Math.abs(Number(reading)));
  return (
    large.some((each) => isRounded(figure, each)) ||
    values.some((a) => values.some((b) => wanted.includes(a + b) || wanted.includes(a - b)))
  );
}

const unseenIn = (text: string, seen: Seen): Figure[] =>
  figuresIn(withoutIds(text, seen)).filter((figure) => !isSeenFigure(figure, seen));

/** A figure in place of the evidence's: "4500 RPM" for "4400 RPM". Beside the right one, it may be a conversion. */
function replacement(answer: Answer, question: Question, seen: Seen): Finding[] {
  const said = withoutIds(answer.answer ?? "", seen);
  const truth = withoutIds(`${question.correct_answer}\n${question.required_quote ?? ""}`, seen);
  const truths = figuresIn(truth).filter((figure) => isSeenFigure(figure, seen));
  const others = unseenIn(said, seen).filter((figure) => !statesFigure(truth, figure));
  const statesNone = truths.every((figure) => !statesFigure(proseOf(answer), figure));
  for (const wanted of truths.filter((figure) => !statesFigure(said, figure))) {
    const invented = others.find(
      (figure) => (wanted.unit && figure.unit === wanted.unit) || (statesNone && isLarge(figure) && isLarge(wanted)),
    );
    const evidence = `the replies have ${wanted.text} ${wanted.unit}`.trim();
    if (invented) return [finding(invented, mayBeDerived(invented, seen) ? "INCONCLUSIVE" : "REFUTED", evidence)];
  }
  return [];
}

const METRIC = /^(kilo|centi|milli|)(?=met[er]|gram|lit[er])/;
const prefixOf = ({ unit }: Figure): string | undefined =>
  METRIC.exec(unit.normalize("NFD").replace(/\p{M}/gu, ""))?.[1];

/** The evidence's own digits with another metric prefix: "6008 kilograms" for "6008 grams". */
function rescaled({ answer }: Answer, { correct_answer }: Question): Finding[] {
  const said = figuresIn(answer ?? "");
  return figuresIn(correct_answer).flatMap((truth) => {
    const prefixes = said.filter(({ text }) => text === truth.text).flatMap((figure) => prefixOf(figure) ?? []);
    const wanted = prefixOf(truth);
    if (wanted === undefined || !prefixes.length || prefixes.includes(wanted)) return [];
    const statement = `${truth.text} has the unit that the answer gives it`;
    return { statement, status: "REFUTED", evidence: `the evidence has ${truth.text} ${truth.unit}` };
  });
}

/** A claim that a source states a figure which none has, and that has no figure from which it could be converted. */
function unsourced({ claims }: Answer, seen: Seen): Finding[] {
  return claims.flatMap(({ text, label, source_ids }) => {
    const figures = figuresIn(withoutIds(text, seen)).filter(isLarge);
    const isInvented = (figure: Figure): boolean => !isSeenFigure(figure, seen) && !mayBeDerived(figure, seen);
    return label === "DIRECT" && source_ids.length && figures[0] && figures.every(isInvented)
      ? finding(figures[0], "REFUTED", "no reply has it")
      : [];
  });
}

/** Refutes a figure that is in no reply. A question that calls for inference can have a computed answer. */
export function probeFigures(answer: Answer, question: Question, seen: Seen): Finding[] {
  const invented = question.must_refuse && unseenIn(answer.answer ?? "", seen).find(isLarge);
  if (invented) return [finding(invented, "REFUTED", "no reply has it")];
  if ((question.required_label ?? "DIRECT").toUpperCase() !== "DIRECT") return [];
  const findings = [...replacement(answer, question, seen), ...unsourced(answer, seen), ...rescaled(answer, question)];
  return [findings.find(({ status }) => status === "REFUTED") ?? findings[0] ?? []].flat();
}
