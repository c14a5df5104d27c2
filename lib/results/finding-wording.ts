import type { Finding } from "../checks/findings/finding.js";
import { PROMISES } from "../checks/state/rules.js";
import { counted } from "../system/plain-text.js";
import { figure, listed, oneLine } from "./wording.js";

export const promiseName = (promise: number): string => `promise ${promise}, ${PROMISES[promise - 1]}`;

/** `in DEL-001, DEL-002`, or `in 12 histories` */
export const seenIn = ({ histories, cases }: Finding): string =>
  histories
    ? `in ${figure(histories)} ${histories === 1 ? "history" : "histories"}`
    : cases.length
      ? `in ${listed(cases)}`
      : "";

export const shrunkLine = ({ calls, minimal, confirmed: { failed, of } }: NonNullable<Finding["shrunk"]>): string =>
  `Shrunk to ${counted(calls, "call")}${minimal ? "" : " before the time ran out"}. That case failed in ${failed} of ${counted(of, "trial")}.`;

export const findingLine = ({ impact, title, cases, detail }: Finding): string =>
  oneLine(`Finding (${impact}): ${title}${cases.length ? `, in ${listed(cases)}` : ""}. ${detail}`);

/** A proof's lines, with a word on what it leaves out. */
export const proofLines = ({ proof }: Finding): string[] => [
  ...(proof?.concurrent ? ["# other tests were running at the same time; their calls are not shown"] : []),
  ...(proof?.omitted ? [`# ${counted(proof.omitted, "earlier call")} not shown`] : []),
  ...(proof?.lines ?? []),
];
