// The value that something has, starts with or is given.
import { type Check, check, complete, type Reading } from "../check.js";
import { isUnbacked, readValue } from "../phrases.js";
import { type Subject, targetOf } from "../subject.js";
import { pathOf } from "../things.js";
import { inUnitOf } from "../units.js";
import { isCode, nameIn } from "../words.js";
import { type Read, type Rule, rule } from "./rule.js";

const WHEN_ABSENT =
  "(?: in (?:the|its|\\S+'s) (?:constructor|initiali[sz]er)| by default| (?:when|if) (?:it is |none is |nothing is )?(?:not )?(?:omitted|unset|given|set|provided|specified|passed))?";

export function hasValue(
  { owner, name, onLine }: Subject,
  value: string | undefined,
  more: Partial<Check> = {},
): Reading | undefined {
  return value === undefined
    ? undefined
    : complete(check(owner, onLine ? "assigns" : "default", `${name ?? ""} = ${value}`.trim(), more));
}

/** What the owner's own code assigns. That need not be the default, so the same value proves nothing. */
function isNotAssignedOtherwise({ owner, name }: Subject, value: string | undefined): Reading | undefined {
  const isLocal = owner.symbol.length > 0 || owner.lines !== undefined;
  return name && isLocal && value && /^(-?[\d_.xo]+$|["']|true$|false$)/i.test(value)
    ? complete(check(owner, "assigns", `${name} = ${value}`, { refutesOnly: true, silent: true }))
    : undefined;
}

const gives =
  (more: Partial<Check>): Read =>
  ([word = "", value = ""], subject, context) => {
    const [name, owner] = [nameIn(word), targetOf(subject)];
    return name
      ? hasValue({ owner, name: pathOf(name, owner, context) }, readValue(value, true), { guessed: true, ...more })
      : undefined;
  };

/** "Sets X to 3" may speak of a field's default, or of a statement. */
const sets =
  (more: Partial<Check>): Read =>
  (parts, subject, context) => {
    const [name, value] = [nameIn(parts[0] ?? ""), readValue(parts[1] ?? "", true)];
    if (!name || value === undefined) return undefined;
    const verifiesOnly = isUnbacked(value, context.evidence);
    const statement = check(targetOf(subject), "assigns", `${name} = ${value}`, { verifiesOnly });
    return [
      gives(more)(parts, subject, context),
      { checks: [statement], unread: parts[2] ? ["by", "default"] : [] },
    ].flat();
  };

/** A figure with a unit is compared in the unit that the code's name for it has. */
function isValueOf(subject: Subject, value: string | undefined, more: Partial<Check> = {}): Reading | undefined {
  return hasValue(subject, value && inUnitOf(targetOf(subject), value), more);
}

const isValue: Read = ([phrase = ""], subject, { evidence }) => {
  const value = readValue(phrase, true);
  return [
    isValueOf(subject, value, { verifiesOnly: isUnbacked(value ?? "", evidence) }),
    isNotAssignedOtherwise(subject, value),
  ];
};

export const VALUES: Rule[] = [
  rule(
    `(?:defaults to|is overridden to|falls back (?:to|on)|has (?:an?|the) default(?: value)?(?: of)?|starts (?:out |off )?(?:as|at)|is initiali[sz]ed (?:to|as|with)|is set to|equals|is equal to|maps to|is mapped to|has (?:an?|the) (?:numeric |string )?value(?: of)?|evaluates to) (.+?)${WHEN_ABSENT}`,
    isValue,
  ),
  rule("is (.+) (?:by default|(?:when|if) (?:omitted|unset))", isValue),
  rule("has a default(?: value)?", (_, { owner, name, onLine }) =>
    name && !onLine ? complete(check(owner, "default", name)) : undefined,
  ),
  rule(`(?:defaults|maps|overrides) (?:the |its )?(\\S+) to (.+?)${WHEN_ABSENT}`, gives({})),
  rule(`(?:initiali[sz]es|starts) (?:the |its )?(\\S+) (?:to|at) (.+?)(${WHEN_ABSENT})`, sets({})),
  rule(`sets (?:the |its )?(\\S+) to (.+?)(${WHEN_ABSENT})`, sets({ verifiesOnly: true })),
  rule("has an? default (\\S+) of (.+)", gives({})),
  rule("(?:is|holds) (.+)", ([value = ""], subject) =>
    isValueOf(subject, readValue(value, subject.onLine && isCode(value))),
  ),
];
