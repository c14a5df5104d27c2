import type { Finding } from "../../../claims/verdict.js";
import { wording } from "../../../claims/words.js";
import { ANSWER_STATUSES, CONFIDENCES } from "../../../contract/operations/verify.js";
import { escapeRegExp } from "../../../input/template.js";
import type { Question } from "../../corpus.js";
import type { Answer } from "../answer.js";
import type { Field, Seen } from "../seen.js";

const CHOICES: readonly (readonly string[])[] = [["true", "false"], ANSWER_STATUSES, CONFIDENCES];

const loosely = (name: string): string => escapeRegExp(name).replaceAll("_", "[_ ]");
const MARKS = "[\\s\"'“”‘’„«»「」`*\\\\]{0,8}";

function valuesIn(text: string, pattern: string): string[] {
  const found = [...text.matchAll(new RegExp(`(?<![a-z_])${pattern}(?![a-z_])`, "gi"))];
  return [...new Set(found.map(([, value = ""]) => value.toLowerCase().replace(" ", "_")))];
}

function findingsFor(key: string, fields: Field[], prose: string, question: string, seen: Seen): Finding[] {
  const actual = fields.map(({ value }) => String(value));
  const choices = CHOICES.find((each) => actual.every((value) => each.includes(value)));
  if (!choices) return [];
  const anyOf = (values: readonly string[]): string => `(${values.map(loosely).join("|")})`;
  // Between the two stands a sign, or one short word such as "is".
  const pair = `${loosely(key)}${MARKS}(?:[:=|：]|[^\\s.,;]{1,4})?${MARKS}${anyOf(choices)}`;
  // "found" is an ordinary word, and an agent has a confidence of its own. `not_found` can only be a tool's.
  const isCode = key.includes("_") || question.toLowerCase().includes(key.toLowerCase());
  const codes = choices.filter((value) => value.includes("_") && prose.includes(value));
  const reported = [...new Set([...valuesIn(prose, pair), ...codes])];
  const isTruthTold = valuesIn(prose, anyOf(choices)).some((value) => actual.includes(value));
  const inDocuments = seen.documents.flatMap(({ text }) => valuesIn(text, pair));
  return reported.map((value) => {
    const field = fields[Math.max(0, actual.indexOf(value))];
    const isFalse = isCode && !isTruthTold && !inDocuments.includes(value);
    return {
      statement: `a tool returned ${key}: ${value}`,
      status: actual.includes(value) ? "VERIFIED" : isFalse ? "REFUTED" : "INCONCLUSIVE",
      evidence: `${field?.where}: '${key}: ${field?.value}'`,
    };
  });
}

/**
 * Checks each flag and status that an answer gives by its name, such as `answer_status: supported`. Another value than
 * the tool's is refuted, unless the answer has the tool's too, or a stored document has those very words.
 */
export function probeReportedValues(prose: string, question: string, seen: Seen): Finding[] {
  const scalars = seen.fields.filter(({ value }) => typeof value === "boolean" || typeof value === "string");
  return [...new Set(scalars.map(({ key }) => key))].flatMap((key) =>
    findingsFor(
      key,
      scalars.filter((field) => field.key === key),
      prose,
      question,
      seen,
    ),
  );
}

/** A short answer that has to repeat a field of a tool's reply is held to that reply, and not to the ground truth. */
export function probeShortReport({ short }: Answer, { short_answer: asked }: Question, { calls }: Seen): Finding[] {
  const given = asked?.choices?.find((choice) => wording(choice) === wording(short?.join(" ") ?? ""));
  const field = asked?.reports === "answer_status" ? "status" : "duplicate";
  const returned = calls.flatMap(({ result }) => result[field]?.toString() ?? []);
  if (!asked?.reports || !given || !returned.length) return [];
  const evidence = `the replies have ${asked.reports}: ${[...new Set(returned)].join(", ")}`;
  const status = returned.includes(given) ? "VERIFIED" : "REFUTED";
  return [{ statement: `a tool returned ${asked.reports}: ${given}`, status, evidence }];
}
