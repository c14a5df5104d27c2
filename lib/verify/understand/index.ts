import { isManifest } from "../dependencies/index.js";
import type { Subject } from "../locate/index.js";
import type { View } from "../project/view.js";
import { type Context, check, complete, type Reading } from "./check.js";
import { ClauseReader } from "./clauses.js";
import { contextOf } from "./context.js";
import { beyondEvidence } from "./coverage.js";
import { readByEvidence, readDeclaration } from "./evidence.js";
import { readFileClaim, readPresumption } from "./existence.js";
import { readDependency, readVersion } from "./packages.js";
import { isRemark, withoutAsides } from "./remarks.js";
import { readSetting } from "./settings.js";
import { DENIAL, identifiersIn, toWords } from "./words.js";

/** A longer assertion is an explanation, and the ways to cut it grow fast. */
const MOST_WORDS = 40;

const DECLARATION =
  /^(?!(?:args|params|parameters|returns|options|note):)[\w$.#]*[(:<]|^(export|async|def|func|function|class|interface|type|const|static) .*[(=:]/;

/** Whether evidence fails to name what a sentence is about. It may then be true, and still show nothing. */
function isBesideEvidence({ checks, unread, isTentative }: Reading, { evidence, kind }: Context): boolean {
  const about = checks.find(({ silent, doubtsOnly }) => !silent && !doubtsOnly);
  if (!about || unread.length > 0 || isTentative) return false;
  const { verb, argument, target, guessed, verifiesOnly } = about;
  if (verb === "value")
    return (
      / = [a-z]+$/.test(argument) &&
      !evidence.includes(argument.replace(/.* = /, "")) &&
      evidence.includes(argument.replace(/ = .*/, ""))
    );
  if (verb === "extends") return kind === "symbol" && !verifiesOnly;
  if (/^(member|has|option|parameters?|calls)$/.test(verb)) {
    const shown = identifiersIn(evidence).map((name) => name.toLowerCase());
    const names = identifiersIn(argument.replace(/\b(an?|the|own|any) /g, "")).filter((name) => name !== "_");
    return kind === "symbol" && !names.some((name) => shown.includes(name.toLowerCase()));
  }
  const name = /[\w$]+(?= =|:)/.exec(argument)?.[0] ?? target.symbol.at(-1);
  return (
    name !== undefined &&
    /^(default|type|is|async|optional|required)$/.test(verb) &&
    !guessed &&
    !evidence.replace(/(["'])[^"']*\1(?!:)/g, "").includes(name)
  );
}

/** The ways to take an assertion as a sentence, surest first; and as prose that rests on its evidence. */
export function understand(
  view: View,
  subject: Subject,
  assertion: string,
  expectedEvidence: string,
): { readings: Reading[]; fallback: Reading[]; presumed: Reading[] } {
  const context = contextOf(view, subject, expectedEvidence);
  const { kind, target } = context;
  const { sentence, asides } = withoutAsides(toWords(assertion), kind === "data" || kind === "package");
  if (sentence.split(" ").length > MOST_WORDS) return { readings: [], fallback: [], presumed: [] };
  const declares = kind === "package" || kind === "folder" || isManifest(subject.place.name);
  const code = assertion.replace(
    /^(?:(?:[Tt]he |[Ii]ts )?(?:full )?signature is|has the signature(?= `?(?:func|def|async) )):? `?(.*?)`?$/,
    "$1",
  );
  const pasted = DECLARATION.test(code) ? readDeclaration(code, context) : [];
  if (pasted.length && code !== assertion) return { readings: [complete(...pasted)], fallback: [], presumed: [] };
  const readings = [
    ...readFileClaim(assertion, context, subject.place.kind === "nothing"),
    ...(kind === "package" ? readVersion(sentence, context) : []),
    ...(declares ? readDependency(sentence, context) : []),
    ...(kind === "data" ? readSetting(sentence, context) : new ClauseReader(context).clause(sentence)),
    ...(pasted.length ? [complete(...pasted)] : []),
  ];
  // What a reading leaves over may be just what the evidence shows.
  const completed = readings.map((reading): Reading => {
    const { checks, remarks = [] } = reading;
    const unread = [
      ...reading.unread,
      ...asides.filter((aside) => !isRemark(aside)).flatMap((aside) => aside.split(" ")),
    ];
    const said = { ...reading, unread, remarks: [...remarks, ...asides.filter(isRemark)] };
    const isShown =
      unread.length > 0 &&
      context.evidence &&
      !DENIAL.test(sentence) &&
      beyondEvidence(unread, context).length === 0 &&
      !unread.some((word) => /^\d/.test(word));
    return isShown
      ? {
          ...said,
          checks: [...checks, check(target, "quotes", context.evidence, { verifiesOnly: true })],
          unread: [],
        }
      : said;
  });
  const byEvidence = readByEvidence([sentence, ...asides.filter((aside) => !isRemark(aside))].join(" "), context);
  // A sentence that is understood is not refuted for a slip in its evidence.
  const isUnderstood = readings.some(
    ({ unread, checks }) => unread.length === 0 && !checks.some(({ guessed, verifiesOnly }) => guessed || verifiesOnly),
  );
  const isLoose = readings.slice(0, 1).some((first) => isBesideEvidence(first, context));
  const fallback = byEvidence.map(({ checks, unread }) => ({
    checks: checks.map((each) => ({
      ...each,
      verifiesOnly: each.verifiesOnly || (isUnderstood && unread.length > 0 && each.verb === "quotes"),
    })),
    unread: isLoose ? sentence.split(" ") : unread,
  }));
  return { readings: completed, fallback, presumed: kind === "symbol" ? readPresumption(sentence, target) : [] };
}
