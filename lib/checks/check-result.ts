import type { Dimension } from "./rubric.js";
import { PROMISES } from "./state/rules.js";

/** One thing that code found to be so, or not. A failed check fails its repetition. */
export interface CheckResult {
  name: string;
  dimension: Dimension;
  passed: boolean;
  /** What was checked: a call, a document or a question. */
  subject: string;
  expected: string;
  found: string;
  /** It stands for a refuted claim: `expected` is the claim, and `found` the evidence against it. */
  refuted?: boolean;
  /** The critical failure that this check's failure is. */
  critical?: string;
  /** Whose fault a failure is, where the check itself shows that. */
  cause?: "brain" | "agent";
  /** Tells two ways of failing apart. */
  manner?: string;
  /** The id of the event that proves it. */
  event?: string;
  /** From the expected state: the promise that is broken, and the source id of the document that shows it. */
  promise?: number;
  about?: string;
  /** Set on a failure if the target never made the promise: why it does not count. */
  waived?: string;
}

export const describeFailure = ({ subject, expected, found, refuted, promise }: CheckResult): string =>
  refuted
    ? `${subject}: it is not true that ${expected}; ${found}.`
    : `${subject}: expected ${expected}, found ${found}.${promise ? ` That breaks promise ${promise} (${PROMISES[promise - 1]}).` : ""}`;

/** A text in quotes, with the characters that cannot be seen written as escapes. */
const visible = (text: string): string =>
  JSON.stringify(text).replace(/(?! )[\p{C}\p{Z}]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);

/** Two texts as quoted excerpts that start shortly before their first difference, so that it can be seen. */
export function contrast(expected: string, found: string): Pick<CheckResult, "expected" | "found"> {
  let same = 0;
  while (same < expected.length && expected[same] === found[same]) same++;
  const start = Math.max(expected.length, found.length) <= 160 ? 0 : Math.max(0, same - 40);
  const shown = (text: string): string =>
    `${start ? "…" : ""}${visible(text.slice(start, start + 160))}${text.length > start + 160 ? "…" : ""}`;
  const lookAlike = expected !== found && expected.normalize("NFKC") === found.normalize("NFKC");
  return { expected: shown(expected), found: `${shown(found)}${lookAlike ? " (in other code points)" : ""}` };
}
