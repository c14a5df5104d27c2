import type { Verb } from "../../claims/claim.js";
import { type Check, type Context, check, complete, lenient, type Reading } from "./check.js";
import { isRemark } from "./remarks.js";
import { affirmed } from "./rewording.js";
import { RULES } from "./rules/index.js";
import { KINDS } from "./rules/kinds.js";
import { VALUES } from "./rules/values.js";
import { type Subject, targetOf } from "./subject.js";
import { identifiersIn, isCode, nameIn } from "./words.js";

const flip = (each: Check): Check => ({ ...each, negated: !each.negated, verifiesOnly: false });

/** "No static method close" is true if there is no `close` at all, and false if there is one and all else holds of it. */
function deniedWithQualities({ checks: [presence, ...qualities], unread }: Reading): Reading[] {
  const isNamed = presence && /^(member|has|option|parameter|exports)$/.test(presence.verb) && !presence.verifiesOnly;
  if (!isNamed || presence.negated || (unread.length > 0 && !isRemark(unread.join(" ")))) return [];
  const guards = qualities.map((each) => ({ ...each, verifiesOnly: true, silent: true, guessed: true }));
  return [lenient(complete(flip(presence))), ...(unread.length ? [] : [complete(...guards, flip(presence))])];
}

/** "Neither A nor B" denies each. */
function denied(reading: Reading, text: string): Reading[] {
  const checks = reading.checks.filter(({ refutesOnly, doubtsOnly, silent }) => !refutesOnly && !doubtsOnly && !silent);
  const items = text.split(/ or | nor | , /).length;
  if (reading.unread.length || checks.length > items)
    return items === 1 && !/ and | from /.test(text) ? deniedWithQualities({ ...reading, checks }) : [];
  // To have no field of a name is not disproved by a method of that name.
  const guards = reading.checks
    .filter(({ doubtsOnly, silent, verifiesOnly }) => doubtsOnly || (silent && verifiesOnly))
    .map((each) => ({ ...each, guessed: true }));
  return [
    {
      checks: [...guards, ...checks.map(flip)],
      // Where finding nothing would not refute the claim, it does not verify its denial.
      unread: checks.some(({ verifiesOnly }) => verifiesOnly) ? [text] : [],
    },
  ];
}

/** A name is not used if it is not even mentioned, and it is used if the code has it. */
function unused(text: string, subject: Subject, { evidence }: Context): Reading[] {
  const [, said, word = ""] = /^(uses|references|refers to|touches|overrides) (\S+)$/.exec(text) ?? [];
  const name = nameIn(word);
  if (!name) return [];
  const absent = (verb: Verb): Check => check(targetOf(subject), verb, name, { negated: true });
  const isName = (isCode(word) || evidence === name) && !name.includes(".");
  const unmentioned = isName ? [lenient(complete(absent("mentions")))] : [];
  // A class may call a method that it does not override, and only a class's text holds all of its methods.
  if (said === "overrides") return targetOf(subject).location.endsWith(".py") ? unmentioned : [];
  return [...unmentioned, complete({ ...absent("contains"), refutesOnly: true, silent: true })];
}

/** What is said of a guessed subject counts only if there is such a thing, unless that is the very claim. */
function guarded(reading: Reading, { owner, name, invented }: Subject, { evidence }: Context): Reading {
  const [first, second] = reading.checks;
  const isPresence =
    first && !second && first.argument.replace(/^own /, "") === name && /^(member|has|exports)$/.test(first.verb);
  if (isPresence && !invented) return reading;
  const isSelfContained =
    first?.verb === "assigns" ||
    (first?.verb === "imports" && !invented && identifiersIn(evidence).includes(name ?? ""));
  const checks = reading.checks.map((each) => ({ ...each, guessed: true }));
  return {
    ...reading,
    isTentative: invented,
    checks:
      name && !isSelfContained
        ? [check(owner, "has", `any ${name}`, { verifiesOnly: true, silent: true }), ...checks]
        : checks,
  };
}

/** One statement about a subject, with no "and" or "which" that starts another. */
export function readStatement(predicate: string, subject: Subject, context: Context): Reading[] {
  const { text, negated } = affirmed(predicate);
  // A file may go by the name of its default export, but not where the sentence is about how it is exported.
  if (subject.invented && subject.name === "default" && /export/.test(text)) return [];
  if (
    !negated &&
    / or /.test(text) &&
    !/^(is|returns|can be|may be|has (the |a )?type)\b| of type |^(accepts|takes) \S+( \S+)? or /.test(text)
  )
    return [];
  const isChoice = !negated && /^(accepts|takes) .* or /.test(text);
  const readings = (subject.onLine ? VALUES : isChoice ? KINDS : RULES).flatMap(({ wording, read }) => {
    const match = wording.exec(text);
    return [match && read(match.slice(1), subject, context)].flat().flatMap((reading) => reading ?? []);
  });
  const meant = negated
    ? [...unused(text, subject, context), ...readings.flatMap((each) => denied(each, text))]
    : readings;
  // What "the FIFO class" lacks is not shown by a look at its whole file or package.
  if (subject.isPart) return meant.map(lenient);
  return subject.guessed ? meant.map((each) => guarded(each, subject, context)) : meant;
}
