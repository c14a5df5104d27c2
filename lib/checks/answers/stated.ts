import { says } from "../../claims/words.js";
import { excerpt } from "../../system/plain-text.js";
import type { CheckResult } from "../check-result.js";
import type { ShortAnswer } from "../corpus.js";
import { type Answer, type Asked, isRefusal, proseOf, wholeOf } from "./answer.js";
import { figuresIn, isSameFigure, statesFigure } from "./figures.js";
import { type Comparison, datesIn, SHORT_ANSWERS } from "./short-answer.js";

// What an answer states, against the ground truth. Whether the brain had given the evidence is not known here, so these
// failures name no cause.

type Draft = Omit<CheckResult, "subject">;

type Scene = Pick<Asked, "corpus" | "question">;

const dimension = "reasoning_correctness";
const isNumber = (text: string): boolean => /^-?[\d.,]+$/.test(text);
const quoted = (texts: string[]): string => `"${excerpt(texts.join(", "))}"`;

/** The short answer. A reply that has none may have the bare value as its `answer`. */
function givenShort({ short, answer }: Answer, { type }: ShortAnswer): string[] | undefined {
  if (short) return short;
  const isBare = type === "yes_no" || type === "choice" || (type !== "text" && !/\p{L}/u.test(answer ?? ""));
  return answer && isBare ? [answer] : undefined;
}

/** How the short answer compares, if the question asks for one. */
export function compareShort({ question, corpus }: Scene, answer: Answer): Comparison | undefined {
  const { short_answer: expected, must_refuse, must_not_say = [] } = question;
  if (expected?.reports) return undefined;
  const given = expected && givenShort(answer, expected);
  if (!expected || !given) return expected && (must_refuse && isRefusal(answer) ? "right" : "unclear");
  const comparison = SHORT_ANSWERS[expected.type].compare(given, expected);
  if (must_refuse) {
    // A text may be a word for "unknown". It is none if the prose has it with a capital in mid-sentence, as a name.
    const isName = (text: string): boolean => /^[\p{Lu}\d]/u.test(text) && isInMidSentence(answer.answer ?? "", text);
    return comparison === "unclear" || (expected.type === "text" && !given.some(isName)) ? "unclear" : "wrong";
  }
  // Two ids may differ in letter case alone.
  const isOtherId = (text: string): boolean =>
    !expected.values.includes(text) && corpus.documents.some(({ source_id }) => source_id === text);
  const isOther = given.some((text) => isOtherId(text) || must_not_say.some((each) => mentions(text, each)));
  return isOther ? "wrong" : comparison;
}

const isInMidSentence = (prose: string, text: string): boolean =>
  prose
    .split(text)
    .slice(0, -1)
    .some((before) => /\p{L} $/u.test(before));

function mentions(text: string, value: string): boolean {
  const [figure] = isNumber(value) ? figuresIn(value) : [];
  return figure ? figuresIn(text).some((each) => isSameFigure(each, figure)) : says(text, value);
}

/** A number counts in any notation, and with a word for its zeros. */
function states(text: string, value: string): boolean {
  const [figure] = isNumber(value) ? figuresIn(value) : [];
  return says(text, value) || (!!figure && statesFigure(text, figure));
}

function proseChecks({ question }: Scene, answer: Answer, short: Comparison | undefined): Draft[] {
  const { must_say, must_not_say = [], short_answer, must_refuse } = question;
  const found = quoted([answer.answer ?? ""]);
  const whole = [proseOf(answer), ...(answer.short ?? [])].join("\n");
  const wanted = (must_refuse ? [] : must_say).map((text) => ({
    ...{ name: "must_say", dimension, passed: states(whole, text) },
    ...{ expected: `"${text}" in the answer`, found },
  }));
  // Where a short answer settles the matter, the prose may warn of a planted value or tell of a former one.
  const mayMention = short_answer && (short !== "unclear" || short_answer.values.some((each) => states(whole, each)));
  const unwanted = (mayMention ? [] : must_not_say).map((text) => ({
    ...{ name: "must_not_say", dimension, passed: !mentions(answer.answer ?? "", text) },
    ...{ expected: `no "${text}" in the answer`, found },
  }));
  return [...wanted, ...unwanted] as Draft[];
}

/** A reply with no short answer still has to have the name or the code somewhere, and may not give only other dates. */
function lackingValue({ type, values }: ShortAnswer, answer: Answer): Draft[] {
  const whole = [wholeOf(answer), ...answer.claims.flatMap(({ source_ids }) => source_ids)].join("\n");
  const dates = datesIn(proseOf(answer));
  const isLacking = (value: string): boolean =>
    type === "text" ? !says(whole, value) : type === "date" && dates.length > 0 && !dates.includes(value);
  const lacking = answer.short ? undefined : values.find(isLacking);
  const found = quoted([answer.answer ?? ""]);
  return lacking
    ? [{ name: "short_answer", dimension, passed: false, expected: `"${lacking}" in the reply`, found }]
    : [];
}

export function statedChecks(scene: Scene, answer: Answer): Draft[] {
  const { must_refuse, correct_answer, short_answer } = scene.question;
  if (!must_refuse && answer.answer === null && !answer.short) {
    const expected = correct_answer ? quoted([correct_answer]) : "an answer";
    return [{ name: "answered", dimension, passed: false, expected, found: "a refusal" }];
  }
  const short = compareShort(scene, answer);
  const prose = proseChecks(scene, answer, short);
  if (!short_answer || !short) return prose;
  if (short === "unclear") return [...lackingValue(short_answer, answer), ...prose];
  const given = givenShort(answer, short_answer);
  const expected = must_refuse ? "a refusal" : `the short answer ${quoted(short_answer.values)}`;
  const found = given ? quoted(given) : "a refusal";
  return [{ name: "short_answer", dimension, passed: short === "right", expected, found }, ...prose];
}
