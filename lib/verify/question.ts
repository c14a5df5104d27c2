import { type Claim, claimSchema, VERBS } from "../claims/claim.js";
import { UsageError } from "../input/errors.js";
import { describeIssue } from "../input/issues.js";
import { suggest } from "../input/suggest.js";
import { isRecord } from "../input/tidy.js";
import { UnreadableClaim } from "./claims-text.js";
import { PROBES } from "./probes/index.js";
import { parseTarget, type Target } from "./target.js";
import { respaced } from "./tokens.js";
import { type Check, check } from "./understand/check.js";
import { withoutPlace } from "./understand/evidence.js";
import { readVerb } from "./understand/verbs.js";

/** A well-formed claim. */
export interface Question {
  /** The claim without its id. */
  claim: Required<Omit<Claim, "claimId">>;
  target: Target;
  /** The check, when the assertion is one verb. A sentence is read once its target has been found. */
  typed: Check | undefined;
}

function parseClaim(input: unknown): Question["claim"] {
  if (input instanceof UnreadableClaim) throw new UsageError(input.problem);
  if (!isRecord(input)) throw new UsageError("a claim is an object with target, assertion and expectedEvidence");
  const keys = Object.keys(claimSchema.shape);
  const stray = Object.keys(input).find((key) => !keys.includes(key));
  if (stray !== undefined) throw new UsageError(`unknown key "${stray}"; ${suggest(stray, keys)}`);
  const given = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
  const result = claimSchema.safeParse(given, { reportInput: true });
  if (result.success) return result.data;
  throw new UsageError(result.error.issues.map(describeIssue).join("; "));
}

/** A check's argument in the one spelling that the ledger knows it by. Throws a `UsageError` for a malformed one. */
export function normalised({ verb, argument }: Check): string {
  const { expects, saysAlone, normalise = respaced } = PROBES[verb];
  if (expects && !saysAlone && !argument) throw new UsageError(`"${verb}" needs ${expects} in "expectedEvidence"`);
  if (!expects && argument) {
    throw new UsageError(
      `"${verb}" would not check "expectedEvidence"; leave it empty, and name a symbol as path#Symbol`,
    );
  }
  return normalise(argument);
}

/** Throws a `UsageError` that says what is wrong with the claim. */
export function toQuestion(input: unknown): Question {
  const { target: written, assertion, expectedEvidence } = parseClaim(input);
  const argument = expectedEvidence.replace(/\r\n?/g, "\n").trim();
  const claim = { target: written, assertion, expectedEvidence: argument };
  const target = parseTarget(written);
  const { verb, negated = false, exact } = readVerb(assertion) ?? {};
  if (!verb) {
    if (/[\s(:]/.test(assertion.trim().replace(/^not\s+/i, "")) || argument) return { claim, target, typed: undefined };
    throw new UsageError(`"${assertion}" is neither a verb nor a sentence; ${suggest(assertion.toLowerCase(), VERBS)}`);
  }
  // Evidence that only quotes the target, as a verdict would, adds nothing to a verb that takes no object.
  const last = target.symbol.at(-1) ?? target.location.replace(/.*[./]/, "");
  const isQuotation = (verb === "exists" || verb === "async") && argument.includes(last);
  const typed = check(target, verb, isQuotation ? "" : withoutPlaceUnlessText(verb, argument), { negated });
  try {
    normalised(typed);
  } catch (error) {
    // "Assigns" is also an ordinary word, and with some other piece of code as evidence it is prose.
    if (exact && !(verb === "assigns" && /\W/.test(argument))) throw error;
    return { claim, target, typed: undefined };
  }
  return { claim, target, typed };
}

/** Backticks and a place in front are dropped, except that searched text keeps its backticks. */
const withoutPlaceUnlessText = (verb: string, argument: string): string =>
  /^(contains|mentions|matches|test-)/.test(verb) && !/^\S+\.\w+:\d+: '.*'$/s.test(argument)
    ? argument
    : withoutPlace(argument);
