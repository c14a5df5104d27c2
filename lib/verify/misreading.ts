// Signs that a check failed only because its sentence was misread. A sentence with one is not refuted.
import type { Finding } from "../claims/verdict.js";
import type { Subject } from "./locate/index.js";
import { runCheck, type Tools } from "./run-check.js";
import { type Check, check } from "./understand/check.js";
import { identifiersIn } from "./understand/words.js";

/** A claim in words, about one thing that its target may mean. */
export interface Sentence extends Tools {
  subject: Subject;
  evidence: string;
}

export const holds = async (asked: Check, sentence: Sentence): Promise<boolean> =>
  (await runCheck(asked, sentence.subject, sentence)).status === "VERIFIED";

/** Whether the evidence is more than a name and stands in the target, so that its author has read the code. */
const isTrueQuotation = async (sentence: Sentence): Promise<boolean> =>
  /\W/.test(sentence.evidence) && holds(check(sentence.subject.target, "contains", sentence.evidence), sentence);

/** The name that a check looked for and did not find. */
function absentName({ verb, argument, negated }: Check, { status, evidence }: Finding): string | undefined {
  const isAbsent =
    status === (negated ? "VERIFIED" : "REFUTED") &&
    /^(member|has|option|parameter|exports|depends-on)$/.test(verb) &&
    /\bno (member|such parameter|symbol|field|export|dependency)\b/.test(evidence);
  const name = verb === "depends-on" ? /^(\S+)/ : /^(?:own |any |default )?["']?(.*?)["']?\??(?:[:=]|$)/;
  return isAbsent ? name.exec(argument)?.[1]?.trim() : undefined;
}

/** An invented name is nowhere. One that the target has in some other role is what the sentence meant. */
async function hasOtherRole({ verb, target, negated }: Check, name: string, sentence: Sentence): Promise<boolean> {
  if (target.symbol.length === 0) return false;
  if (target.symbol.at(-1) === name && verb !== "parameter") return true;
  if (verb === "has" && (await holds(check(target, "mentions", name), sentence))) return true;
  // "The default hooks have no X" may speak of an object within the target.
  return negated && holds(check(target, "contains", `${name}:`), sentence);
}

/** Whether the evidence, if it is true, speaks against the way that the sentence was read. */
function isAtOddsWithEvidence(
  { verb, argument, target }: Check,
  absent: string | undefined,
  evidence: string,
): boolean {
  // The name is then real and has another role; or it is a plain word that the author did not take for a name.
  if (absent && !evidence.includes(absent))
    return (target.location.endsWith(".go") ? /^[a-z]+$/ : /^[A-Z]?[a-z]+$/).test(absent);
  if (absent) return verb === "exports" ? / as /.test(evidence) : verb !== "depends-on";
  const named = identifiersIn(argument.replace(/^an? /, ""));
  return (
    /^(extends|implements|decorator|type|signature|calls)$/.test(verb) &&
    named.length > 0 &&
    named.every((name) => identifiersIn(evidence).includes(name)) &&
    !/^[(*[]|\)$/.test(argument.replace(/^\(.*\w .*\)$/, ""))
  );
}

export async function isMisread(asked: Check, finding: Finding, sentence: Sentence): Promise<boolean> {
  const isRefuted = finding.status === "REFUTED";
  // What is said of an imported name is about another file's code.
  if (isRefuted && !/^(exists|exports|member)$/.test(asked.verb) && /is imported here/.test(finding.evidence))
    return true;
  const absent = absentName(asked, finding);
  if (absent && (await hasOtherRole(asked, absent, sentence))) return true;
  return (
    isRefuted && !asked.negated && isAtOddsWithEvidence(asked, absent, sentence.evidence) && isTrueQuotation(sentence)
  );
}
