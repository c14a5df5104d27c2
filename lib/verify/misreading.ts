// Signs that a check has its result only because the sentence was misread. Such a sentence gets no firm verdict.
import type { Finding } from "../claims/verdict.js";
import type { Subject } from "./locate/index.js";
import { type Result, runCheck, type Tools } from "./run-check.js";
import { type Check, check, type Reading } from "./understand/check.js";
import { isEnglish } from "./understand/evidence.js";
import { NUMBERS } from "./understand/phrases.js";
import { identifiersIn, mainClause, partsOfNames, toWords } from "./understand/words.js";

/** A claim in words, about one thing that its target may mean. */
export interface Sentence extends Tools {
  subject: Subject;
  assertion: string;
  evidence: string;
}

export const holds = async (asked: Check, sentence: Sentence): Promise<boolean> =>
  (await runCheck(asked, sentence.subject, sentence)).status === "VERIFIED";

const fails = async (asked: Check, sentence: Sentence): Promise<boolean> =>
  (await runCheck(asked, sentence.subject, sentence)).status === "REFUTED";

/** The "type" of a function may be that of its result or of a parameter. */
async function isTypeOfPart(asked: Check, sentence: Sentence): Promise<boolean> {
  if (await holds({ ...asked, verb: "returns" }, sentence)) return true;
  const is = (kind: string): Promise<boolean> => holds(check(asked.target, "is", kind), sentence);
  return !/=>|\bfunc|Callable/.test(asked.argument) && ((await is("function")) || is("method"));
}

const isMoreThanName = (evidence: string): boolean => !/^\*?\w*$/.test(evidence);

/** The author of a claim that quotes the target rightly has read it. */
const standsInTarget = async (sentence: Sentence): Promise<boolean> =>
  sentence.evidence !== "" && holds(check(sentence.subject.target, "contains", sentence.evidence), sentence);

/** A sentence of several parts may have been cut in the wrong place. */
const isCut = (assertion: string): boolean => / (,|;|and|with|where|which) |: /.test(toWords(assertion));

/** Whether a check took plain words for a name, a type or a list. */
const isFromWords = ({ verb }: Check, absent: string | undefined): boolean =>
  absent
    ? !/^[\w$]*[A-Z_][\w$]*$/.test(absent)
    : /^(member|has|option|parameters?|type|returns|signature|calls|imports|default|assigns)$/.test(verb);

/** The name that a check looked for and did not find. */
function absentName({ verb, argument, negated }: Check, { status, evidence }: Finding): string | undefined {
  const isAbsent =
    status === (negated ? "VERIFIED" : "REFUTED") &&
    /^(member|has|option|parameter|exports|default)$/.test(verb) &&
    argument !== "default" &&
    /\bno (member|such parameter|symbol|field|export)\b/.test(evidence);
  const name = /^(?:own |any |default )?["']?(.*?)["']?\??(?:[:=]|$)/;
  return isAbsent ? name.exec(argument)?.[1]?.trim() : undefined;
}

/** An invented name is nowhere. One that the target has in some other role is what the sentence meant. */
async function hasOtherRole({ verb, target, negated }: Check, name: string, sentence: Sentence): Promise<boolean> {
  const isLoose = verb === "default" || (verb === "has" && (target.symbol.length > 0 || !negated));
  if (isLoose && (await holds(check(target, target.symbol.length ? "mentions" : "contains", name), sentence)))
    return true;
  // A script that exports one class may be spoken of as that class.
  if (target.symbol.length === 0)
    return verb !== "exports" && holds(check({ ...target, symbol: ["default"] }, "member", name), sentence);
  if (target.symbol.at(-1) === name && verb !== "parameter") return true;
  // "The default hooks have no X" may speak of an object within the target.
  return negated && holds(check(target, "contains", `${name}:`), sentence);
}

/** Whether the evidence, if it is true, speaks against the way that the sentence was read. */
function isAtOddsWithEvidence(
  { verb, argument, target }: Check,
  absent: string | undefined,
  sentence: Sentence,
): boolean {
  const { evidence } = sentence;
  // The name is real and has another role; or it is a plain word that the author did not take for a name.
  if (absent && evidence.includes(absent)) return verb !== "exports" || / as /.test(evidence);
  if (absent) return (target.location.endsWith(".go") ? /^[a-z]+$|[^\w$#.]/ : /^[A-Z]?[a-z]+$|[^\w$#.]/).test(absent);
  if (verb === "depends-on") return !evidence.toLowerCase().includes(argument.replace(/ .*/, "").toLowerCase());
  // What a function takes says nothing of what it returns.
  const shown = identifiersIn(verb === "returns" ? evidence.replace(/^(?:async )?(?:def|func) .*\(.*/, "") : evidence);
  const named = identifiersIn(argument.replace(/^an? /, ""));
  return (
    /^(decorator|returns|type|signature|calls)$/.test(verb) &&
    named.length > 0 &&
    named.every((name) => shown.includes(name))
  );
}

/** A description, or a base further up than the quoted header says. That is not enough where the evidence is invented. */
const isLooseMatch = ({ verb, verifiesOnly, negated }: Check, evidence: string): boolean =>
  verb === "extends"
    ? !negated && /^(export )?class \w+( extends |\()/.test(evidence)
    : verifiesOnly === true && /^(parameters|type)$/.test(verb) && evidence !== "" && !isEnglish(evidence);

/** Whether the sentence speaks of a name or a literal. If it does not, that is only a slip in its evidence. */
function speaksOf(assertion: string, code: string): boolean {
  const said = partsOfNames(mainClause(toWords(assertion)));
  const isSaid = (part: string): boolean =>
    said.some((word) => (part.length > 3 ? word.startsWith(part) : word === part) || word === NUMBERS[Number(part)]);
  return /^(true|false)$/i.test(code) || partsOfNames(code).some(isSaid);
}

export async function isMisread(asked: Check, finding: Result, reading: Reading, sentence: Sentence): Promise<boolean> {
  const isRefuted = finding.status === "REFUTED";
  if (isRefuted && finding.lacks?.every((code) => !speaksOf(sentence.assertion, code))) return true;
  // What is said of an imported name is about another file's code.
  if (isRefuted && !/^(exists|exports|member)$/.test(asked.verb) && /is imported here/.test(finding.evidence))
    return true;
  if (finding.status === "VERIFIED" && isLooseMatch(asked, sentence.evidence))
    return fails(check(sentence.subject.target, "quotes", sentence.evidence), sentence);
  if (isRefuted && asked.verb === "type" && (await isTypeOfPart(asked, sentence))) return true;
  const absent = absentName(asked, finding);
  if (absent && (await hasOtherRole(asked, absent, sentence))) return true;
  // Among several names of one list, a missing one is a name too.
  const isListed =
    absent &&
    /^[A-Z]/.test(absent) &&
    reading.checks.filter(({ verb }) => verb === asked.verb).length > 2 &&
    reading.unread.length === 0;
  if (!isRefuted || asked.negated || (isListed && !sentence.evidence.includes(absent))) return false;
  if (isCut(sentence.assertion) && isFromWords(asked, absent) && (await standsInTarget(sentence))) return true;
  return isAtOddsWithEvidence(asked, absent, sentence) && isMoreThanName(sentence.evidence) && standsInTarget(sentence);
}
