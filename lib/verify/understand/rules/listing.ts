// Lists that say how many things there are, or that there are no others.
import { isTypeWord } from "../../code/described-type.js";
import { type Check, check, complete, joined } from "../check.js";
import { COUNT, countOf, splitList } from "../phrases.js";
import { type Subject, targetOf } from "../subject.js";
import { anyOfWords, nameIn, reveal } from "../words.js";
import { things } from "./presence.js";
import { type Read, type Rule, rule } from "./rule.js";

const HAS = anyOfWords("has holds lists contains declares defines requires asks_for consists_of is_made_up_of");
const QUALITY = "(?:(optional|required|public|exported|static) )?";
const NOUN = "(method|field|property|propertie|attribute|member|key|value|name|entry|entrie)s?";
const THEN = "(?::| ,| ;| named| called)";

function sortOf(quality: string | undefined, noun: string): string {
  const plural = noun === "method" ? "methods" : /^(field|propert|attribute)/.test(noun) ? "fields" : "members";
  return [quality?.replace("exported", "public"), plural].filter(Boolean).join(" ");
}

function namesOf(list: string): string[] | undefined {
  const names = splitList(list).map((word) => (/^["']/.test(word) ? reveal(word) : nameIn(word)));
  return / or /.test(list) || !names.every((name) => name !== undefined) ? undefined : names;
}

/** A file has symbols and no members, and a function's "fields" would be those of its options. */
function only(subject: Subject, argument: string, more: Partial<Check> = {}): Check | undefined {
  const target = targetOf(subject);
  return target.symbol.length || target.lines ? check(target, "only-members", argument, more) : undefined;
}

/** "Has two fields, A and B" may leave out a third. With "exactly" it may not. */
const countedList: Read = ([strict, count = "", quality, noun = "", list = ""], subject) => {
  const names = namesOf(list);
  if (!names || names.length !== Number(countOf(count))) return undefined;
  const all = only(subject, `${sortOf(quality, noun)}: ${names.join(", ")}`, { verifiesOnly: !strict });
  // Go's constants stand beside their type, so only a method or a field is missed.
  const named = /^(method|field)$/.test(noun) ? names : [];
  return all && complete(...named.map((name) => check(all.target, "member", name, { silent: true })), all);
};

const counted: Read = ([count = "", quality, noun = ""], subject) => {
  const all = only(subject, `${sortOf(quality, noun)}: ${countOf(count)}`);
  return all && complete(all);
};

const soleList: Read = ([list = "", noun = "member"], subject, { evidence }) => {
  const names = namesOf(list);
  // "Has only getters" and "has only static methods" name nothing.
  const isNamed = names?.every((name) => !/^[a-z]+$/.test(name) || names.length > 1 || evidence.includes(name));
  const all = names && isNamed && only(subject, `${sortOf(undefined, noun)}: ${names.join(", ")}`);
  return all ? complete(all) : undefined;
};

/** "Has two string slices, Keys and Values" says the same of each name. Whether there is a third is left out. */
const describedList: Read = ([verb = "", count = "", description = "", list = ""], subject, context) => {
  const names = namesOf(list);
  const isOfMembers = new RegExp(`^${QUALITY}${NOUN}$`).test(description);
  if (!names || names.length !== Number(countOf(count)) || isOfMembers) return undefined;
  const singular = description.replace(/ies$/, "y").replace(/(?<=ss)es$|s$/, "");
  const each = (name: string): string =>
    isTypeWord(singular.replace(/.* /, "")) && !/function$/.test(singular)
      ? `\`${name}\` of type a ${singular}`
      : `a ${singular} named ${name}`;
  const parts = names.map((name) => [things(verb === "exports" ? verb : "has")([each(name)], subject, context)].flat());
  const readings = parts.map(([first]) => first);
  return readings.every((part) => part !== undefined) ? { ...joined(readings), remarks: [count] } : undefined;
};

export const LISTING: Rule[] = [
  rule(`${HAS} (?=(exactly|only|just|a single)?)${COUNT} ${QUALITY}${NOUN}${THEN} (.+)`, countedList),
  rule(`${HAS} ${COUNT} ${QUALITY}${NOUN}`, counted),
  rule(`${HAS} (?:only|just|exactly) (?:an? |the )?(.+?)(?: ${NOUN})?`, soleList),
  rule(
    `(has|declares|defines|exports) (two|three|four|five) (?!(?:\\S+ )?(?:param|arg))((?:[a-z]+ )?[a-z]+s)${THEN} (.+)`,
    describedList,
  ),
];
