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
import { DENIAL, toWords } from "./words.js";

/** A longer assertion is an explanation, and the ways to cut it grow fast. */
const MOST_WORDS = 40;

const DECLARATION = /^[\w$.#]*[(:<]|^(export|async|def|func|function|class|interface|type|const|static) .*[(=:]/;

/** Whether a reading took the name that the evidence singles out for a mere description of the target. */
function passesOver({ checks, unread }: Reading, sentence: string, { evidence, kind }: Context): boolean {
  if (kind !== "symbol" || unread.length > 0 || !/^\w+$/.test(evidence) || !sentence.startsWith(`the ${evidence} `))
    return false;
  return !checks.some(({ target, argument }) =>
    [...target.symbol, argument].join().toLowerCase().includes(evidence.toLowerCase()),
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
  const completed = readings
    .filter((each) => !passesOver(each, sentence, context))
    .map((reading): Reading => {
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
  // Nor is it verified by evidence that does not even name what it is about.
  const about = readings[0]?.checks.find(({ silent }) => !silent);
  const name = about && (/[\w$]+(?= =|:)/.exec(about.argument)?.[0] ?? about.target.symbol.at(-1));
  const isLoose =
    readings[0]?.unread.length === 0 &&
    name &&
    /^(default|type|is|async|optional|required)$/.test(about.verb) &&
    !about.guessed &&
    !context.evidence.replace(/(["'])[^"']*\1(?!:)/g, "").includes(name);
  const fallback = byEvidence.map(({ checks, unread }) => ({
    checks: checks.map((each) => ({
      ...each,
      verifiesOnly: each.verifiesOnly || (isUnderstood && unread.length > 0 && each.verb === "quotes"),
    })),
    unread:
      isLoose || (kind === "symbol" && about?.verb === "extends" && !about.verifiesOnly) ? sentence.split(" ") : unread,
  }));
  return { readings: completed, fallback, presumed: kind === "symbol" ? readPresumption(sentence, target) : [] };
}
