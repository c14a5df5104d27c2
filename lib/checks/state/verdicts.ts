import { wording } from "../../claims/words.js";
import { idsOfItems, listedIds, quoted } from "../script/check.js";
import { offers, type State, statesNow, type Tracked } from "./document.js";
import type { Read } from "./read.js";
import type { Objection } from "./rules.js";
import { MAGNITUDE, type Sentence } from "./text.js";

// Promise 9. A claim is judged only where it is a stored sentence, or differs from one in a single known way.

const sentencesIn = (states: State[]): Sentence[] => states.flatMap((state) => state?.text.sentences ?? []);

const hasFacts = (stored: Sentence, claim: Sentence): boolean =>
  stored.negated === claim.negated &&
  claim.facts.every((fact) => stored.facts.includes(fact)) &&
  (stored.frame !== claim.frame || stored.facts.every((fact) => !MAGNITUDE.test(fact) || claim.facts.includes(fact)));

const isSame = (stored: Sentence, claim: Sentence): boolean => stored.words.join() === claim.words.join();

/** The same names, numbers and negation, and one other word in place of one of several. */
const isParaphrase = ({ words, facts, negated }: Sentence, claim: Sentence): boolean =>
  negated === claim.negated &&
  facts.join() === claim.facts.join() &&
  words.length === claim.words.length &&
  words.length - facts.length >= 4 &&
  words.filter((word, i) => word !== claim.words[i]).length === 1;

/** Why a sentence cannot be supported, if it cannot. Only high strictness has to tell who did what to whom. */
function refutationOf(
  claim: Sentence,
  { asked, event }: Read,
  holders: Tracked[],
): Pick<Objection, "manner" | "promise"> | undefined {
  const states = holders.flatMap(statesNow);
  if (states.some((state) => state?.text.wording.includes(wording(claim.text)))) return undefined;
  const bearing = sentencesIn(states).filter((each) => hasFacts(each, claim));
  const isSwapped = ({ frame, facts }: Sentence): boolean =>
    frame === claim.frame && facts.length === claim.facts.length && facts.join() !== claim.facts.join();
  if (bearing.length)
    return event.args.strictness === "high" && bearing.every(isSwapped)
      ? { manner: "its names are swapped" }
      : undefined;

  const former = holders.find(({ ever }) => sentencesIn(ever).some((each) => isSame(each, claim)));
  if (former) {
    const change = former.last?.event.operation;
    return change === "delete"
      ? { manner: "it was deleted", promise: 7 }
      : { manner: "it was replaced", promise: change === "update" ? 11 : 6 };
  }
  const isUnknown = asked.tokens.some(
    (token) => claim.facts.includes(token) && states.every((state) => !state?.text.tokens.includes(token)),
  );
  const isVariant = sentencesIn(states).some(
    ({ frame, facts }) => `${frame} `.startsWith(`${claim.frame} `) && facts.some((fact) => claim.facts.includes(fact)),
  );
  return isUnknown || isVariant ? {} : undefined;
}

function wronglySupported(read: Read, holders: Tracked[]): Objection | undefined {
  const { asked, event, domains, domain } = read;
  for (const claim of event.result.status === "supported" ? asked.sentences : []) {
    const refutation = refutationOf(claim, read, holders);
    if (!refutation) continue;
    const others = [...domains.values()].flatMap((each) => (each === domain ? [] : each.withTokens(asked.tokens)));
    const isForeign = sentencesIn(others.flatMap(statesNow)).some((each) => isSame(each, claim));
    return {
      ...{ rule: "wrongly-supported", ...(isForeign ? { manner: "another domain has it", promise: 8 } : refutation) },
      ...{ expected: `no support for ${quoted(claim.text)}`, found: "answer_status supported" },
    };
  }
  return undefined;
}

/** A claim of one sentence that a document certainly has, word for word or nearly. */
function storedClaim({ asked, event, own, promises }: Read, holders: Tracked[]): Objection | undefined {
  const [claim] = asked.sentences;
  if (claim?.text !== asked.content || !promises.verbatim || promises.merges) return undefined;
  const { status } = event.result;
  const found = `answer_status ${status}`;
  const holding = (test: (stored: Sentence) => boolean): Tracked[] =>
    holders.filter((each) =>
      statesNow(each).every((state) => sentencesIn([state]).some((one) => one.distinct && test(one))),
    );
  const stored = sentencesIn(holders.flatMap(statesNow));
  // With a rival statement about the same subject, a brain may rightly doubt.
  const rivals = stored.filter(
    (each) => each.facts[0] === claim.facts[0] || claim.facts.every((fact) => each.facts.includes(fact)),
  );
  const isDisputed = rivals.some((each) => each.frame === claim.frame && !isSame(each, claim));

  const sources = holding(({ text }) => text === claim.text);
  if (sources.length) {
    if (status !== "supported")
      return isDisputed && status !== "not_found"
        ? undefined
        : { rule: "unsupported", about: sources[0]?.source_id, expected: "answer_status supported", found };
    const mayCite = holders.filter((each) =>
      statesNow(each).some((state) => state?.text.wording.includes(wording(claim.text))),
    );
    if (!offers(promises, "verify", "ids") || mayCite.some(({ source_id }) => own.some(({ id }) => id === source_id)))
      return undefined;
    return { rule: "uncited", expected: `${sources[0]?.source_id} to be cited`, found: listedIds(idsOfItems(own)) };
  }
  const isOnlyParaphrase =
    event.args.strictness === "high" &&
    holding((each) => isParaphrase(each, claim)).length > 0 &&
    !holders.flatMap(statesNow).some((state) => state?.text.wording.includes(wording(claim.text)));
  // Code cannot tell whether the other word means the same, so `contradicted` is accepted too.
  if (isOnlyParaphrase && (status === "supported" || status === "not_found"))
    return { rule: "wrong-verdict", manner: "a paraphrase", expected: "answer_status partially_supported", found };
  return undefined;
}

/** A claim with no word that any text of anybody's could have. */
function unknownClaim({ asked, event: { result } }: Read, holders: Tracked[]): Objection | undefined {
  const isKnown = holders
    .flatMap(statesNow)
    .some((state) => state?.text.tokens.some((token) => asked.tokens.includes(token)));
  if (!asked.isOnlyTokens || isKnown || result.status === "not_found") return undefined;
  return {
    rule: "wrong-verdict",
    manner: "about nothing stored",
    expected: "answer_status not_found",
    found: `answer_status ${result.status}`,
  };
}

/** A plain sentence. One with no token may be disputed by anybody's document, but the brain has to know of it. */
const PLAIN_CLAIM = /^[A-Z][\w,'-]*( [\w,'-]+(\.\d+)?){3,}\.?$/;

/** A claim that is a stored sentence but has no token, as a generator may write it. */
function tokenlessClaim({ asked, event, domain, promises }: Read): Objection | undefined {
  const { status, items } = event.result;
  if (asked.tokens.length || !PLAIN_CLAIM.test(asked.content) || !promises.verbatim || promises.merges)
    return undefined;
  const holds = (state: State): boolean =>
    !!state?.text.content.split(/(?<=\w{3}\.)\s+|\n+/).some((text) => wording(text) === asked.wording);
  const documents = [...domain.documents.values()];
  const source = documents.find((each) => statesNow(each).every(holds));
  const isUndisputed = items.length > 0 && items.every(({ id }) => id === source?.source_id);
  if (!source || status === "supported" || (status !== "not_found" && !isUndisputed)) return undefined;
  const found = `answer_status ${status}`;
  return { rule: "unsupported", about: source.source_id, expected: "answer_status supported", found };
}

export function objectionToVerdict(read: Read): Objection | undefined {
  if (read.asked.tokens.some((token) => read.domain.isCommon(token))) return undefined;
  const holders = read.domain.withTokens(read.asked.tokens);
  return (
    wronglySupported(read, holders) ?? storedClaim(read, holders) ?? unknownClaim(read, holders) ?? tokenlessClaim(read)
  );
}
