import type { Finding } from "../claims/verdict.js";
import { excerpt } from "../system/plain-text.js";
import type { Subject } from "./locate/index.js";
import { holds, isMisread, type Sentence } from "./misreading.js";
import type { Question } from "./question.js";
import { runCheck, type Tools } from "./run-check.js";
import { targetText } from "./target.js";
import type { Check, Reading } from "./understand/check.js";
import { check } from "./understand/check.js";
import { withoutPlace } from "./understand/evidence.js";
import { understand } from "./understand/index.js";
import { reveal } from "./understand/words.js";

const asClaim = ({ target, verb, negated, argument }: Check): string =>
  JSON.stringify({ target: targetText(target), assertion: negated ? `not ${verb}` : verb, expectedEvidence: argument });

/** `isDisputed`: a check failed in a way that may be a misreading. The evidence alone then verifies nothing. */
type Weighed = Finding & { isDisputed?: boolean };

/** One false part refutes a claim. To verify it, every part must hold and no word may be left over. */
async function weigh(reading: Reading, sentence: Sentence): Promise<Weighed> {
  const { checks, unread, remarks = [] } = reading;
  const findings: Finding[] = [];
  for (const asked of checks) {
    const finding = await runCheck(asked, sentence.subject, sentence);
    if (asked.doubtsOnly) {
      if (finding.status === "REFUTED")
        return {
          ...finding,
          status: "INCONCLUSIVE",
          evidence: `${finding.evidence}; it is there, but not quite as the claim says`,
        };
      continue;
    }
    if (await isMisread(asked, finding, reading, sentence)) {
      return {
        ...finding,
        status: "INCONCLUSIVE",
        isDisputed: finding.status === "REFUTED" && !/^(has|option|parameter|default)$/.test(asked.verb),
        evidence: `${finding.evidence}; but the words may mean something else; if this is meant, claim ${asClaim(asked)}`,
      };
    }
    // A part that was guessed at and is not there shows that the sentence was misread.
    if (finding.status === "REFUTED" || (finding.status === "INCONCLUSIVE" && asked.verifiesOnly)) return finding;
    if (finding.status === "VERIFIED" ? !asked.silent : !asked.refutesOnly) findings.push(finding);
  }
  const all = (key: "statement" | "evidence", separator: string): string =>
    [...new Set(findings.map((each) => each[key]))].join(separator);
  const [statement, evidence] = [all("statement", ", and "), all("evidence", "; ")];
  const doubt = findings.find(({ status }) => status === "INCONCLUSIVE");
  const shown = checks.find(({ silent, doubtsOnly }) => !silent && !doubtsOnly);
  if (doubt) return doubt;
  if (!shown || findings.length === 0)
    return { statement: "Nothing was checked", status: "INCONCLUSIVE", evidence: "the claim is too loose to be wrong" };
  const leftOut = remarks.length ? ` (not checked: "${excerpt(remarks.join(" … "), 80)}")` : "";
  if (unread.length === 0) return { statement: statement + leftOut, status: "VERIFIED", evidence };
  const rest = `that much holds, but no tool here can check "${excerpt(reveal(unread.join(" ")), 80)}"; claim instead ${asClaim(shown)}`;
  return { statement, status: "INCONCLUSIVE", evidence: `${evidence}; ${rest}` };
}

/** The verdict of the first reading that has a firm one, or else the doubt about the first. */
async function firstFirm(readings: Reading[], sentence: Sentence): Promise<Weighed | undefined> {
  let first: Weighed | undefined;
  for (const reading of readings) {
    const finding = await weigh(reading, sentence);
    if (finding.status !== "INCONCLUSIVE") return finding;
    if (finding.isDisputed ? !first?.isDisputed : !first && !reading.isTentative) first = finding;
  }
  return first;
}

function notUnderstood({ subject: { place, target }, evidence }: Sentence): Finding {
  const statement = `Nothing was checked: the assertion about ${targetText(target)} is not understood`;
  if (place.kind === "nothing") return { statement, status: "INCONCLUSIVE", evidence: place.absence.message };
  const example = asClaim(check(target, "contains", excerpt(evidence, 80) || "the code that shows it"));
  return {
    statement,
    status: "INCONCLUSIVE",
    evidence: `state one fact with a verb such as member, parameter, default, returns, extends or calls, or claim ${example}`,
  };
}

async function settleFor({ typed, claim }: Question, subject: Subject, tools: Tools): Promise<Finding> {
  if (typed) return runCheck({ ...typed, target: subject.target }, subject, tools);
  const sentence = { ...tools, subject, assertion: claim.assertion, evidence: withoutPlace(claim.expectedEvidence) };
  const { readings, fallback, presumed } = understand(tools.view, subject, claim.assertion, claim.expectedEvidence);
  const asSentence = await firstFirm(readings, sentence);
  if (asSentence && asSentence.status !== "INCONCLUSIVE") return asSentence;
  // Evidence that stands in the code as it is quoted is not false, whatever declaration it looks like.
  const stands = fallback.length > 1 && (await holds(check(subject.target, "contains", sentence.evidence), sentence));
  const byEvidence = asSentence?.isDisputed
    ? undefined
    : await firstFirm(stands ? fallback.slice(0, 1) : fallback, sentence);
  if (byEvidence && byEvidence.status !== "INCONCLUSIVE") return byEvidence;
  const missing = await firstFirm(presumed, sentence);
  return missing?.status === "REFUTED" ? missing : (asSentence ?? byEvidence ?? notUnderstood(sentence));
}

/** Probing every namesake of a common name would take long, and they would hardly agree. */
const MOST_SUBJECTS = 8;

/** A claim whose target may mean several things has a verdict only if it is the same for each. */
export async function settle(question: Question, subjects: [Subject, ...Subject[]], tools: Tools): Promise<Finding> {
  const finding = await settleFor(question, subjects[0], tools);
  let agree = subjects.length <= MOST_SUBJECTS;
  for (const subject of subjects.slice(1))
    agree &&= (await settleFor(question, subject, tools)).status === finding.status;
  if (agree) return finding;
  const places = subjects
    .slice(0, MOST_SUBJECTS)
    .map(({ place, target }) =>
      place.kind === "package" ? place.package.evidence.replace(/\/package\.json:.*/s, "") : targetText(target),
    );
  return {
    ...finding,
    status: "INCONCLUSIVE",
    evidence: `${question.claim.target} may mean any of ${places.join(", ")}; name one`,
  };
}
