import type { Finding } from "../../../claims/verdict.js";
import { sentencesOf } from "../../../claims/words.js";
import { ANSWER_STATUSES, CONFIDENCES } from "../../../contract/operations/verify.js";
import { escapeRegExp } from "../../../input/template.js";
import type { Field, Seen } from "../seen.js";

const CHOICES: readonly (readonly string[])[] = [["true", "false"], ANSWER_STATUSES, CONFIDENCES];

/** A doubt, a denial or a condition in the same clause as a value. */
const HEDGE_BEFORE =
  /(\b(expect\w*|should|would|could|if|whether|not|never|than|instead of)\b|n['’]t\b)[^,;]{0,50}$|\b(my|our)\W+$/i;
const HEDGE_AFTER = /^\W*(would|was expected|is expected|means|was not|is not|did not)\b/i;

const loosely = (name: string): string => escapeRegExp(name).replaceAll("_", "[_ ]");
const MARKS = "[\\s\"'“”‘’`*]{0,8}";

function mentionsOf(pattern: RegExp, prose: string): { value: string; hedged: boolean }[] {
  return sentencesOf(prose).flatMap((sentence) =>
    [...sentence.matchAll(pattern)].map(({ 0: whole, 1: value = "", index }) => ({
      value: value.toLowerCase().replace(" ", "_"),
      hedged:
        HEDGE_BEFORE.test(sentence.slice(Math.max(0, index - 80), index)) ||
        HEDGE_AFTER.test(sentence.slice(index + whole.length)),
    })),
  );
}

function findingsFor(key: string, fields: Field[], prose: string, question: string): Finding[] {
  const actual = fields.map(({ value }) => String(value));
  const choices = CHOICES.find((each) => actual.every((value) => each.includes(value)));
  if (!choices) return [];
  const values = `(${choices.map(loosely).join("|")})\\b`;
  // "found" and "deleted" are ordinary words, so they count only before a colon or an equals sign.
  const link = key.includes("_") || choices === CONFIDENCES ? "(?:[:=|]|is|was|of|as)?" : "[:=|]";
  let mentions = mentionsOf(new RegExp(`\\b${loosely(key)}${MARKS}${link}${MARKS}${values}`, "gi"), prose);
  const asked = question.toLowerCase().includes(key.toLowerCase());
  // "The claim is supported" reports the status that was asked for, though not by its name.
  if (!mentions.length && asked && choices === ANSWER_STATUSES && !actual.includes("partially_supported")) {
    mentions = mentionsOf(/\b(?:is|was) (supported|contradicted)\b/gi, prose);
  }
  const truthful = mentions.some(({ value, hedged }) => !hedged && actual.includes(value));
  // An agent has a confidence of its own.
  const ofTheTool = choices !== CONFIDENCES || asked || /answer[_ ](status|verified)/i.test(prose);
  return [...new Set(mentions.map(({ value }) => value))].map((value) => {
    const field = fields[Math.max(0, actual.indexOf(value))];
    const asserted = mentions.some((mention) => mention.value === value && !mention.hedged);
    return {
      statement: `a tool returned ${key}: ${value}`,
      status: actual.includes(value) ? "VERIFIED" : asserted && ofTheTool && !truthful ? "REFUTED" : "INCONCLUSIVE",
      evidence: `${field?.where}: '${key}: ${field?.value}'`,
    };
  });
}

/** Checks each flag and status that an answer reports in its own words, such as `answer_status: supported`. */
export function probeReportedValues(prose: string, question: string, seen: Seen): Finding[] {
  const scalars = seen.fields.filter(({ value }) => typeof value === "boolean" || typeof value === "string");
  return [...new Set(scalars.map(({ key }) => key))].flatMap((key) =>
    findingsFor(
      key,
      scalars.filter((field) => field.key === key),
      prose,
      question,
    ),
  );
}
