import { UsageError } from "../../input/errors.js";
import { allOf, anyOf, required, type Truth } from "../answer.js";
import { isOfType } from "../code/claimed-type.js";
import { fitsDescription, isDescription, isTypeWord } from "../code/described-type.js";
import { entityOf } from "../code/entity.js";
import type { Parameter, Signature } from "../code/language.js";
import { holdsOptions } from "../code/slot.js";
import type { Probe } from "./probe.js";

const ELLIPSIS = "...";
/** `order: a, b` says only that these do not stand the other way round. */
const ORDER = /^order: /;
const SHORT_NAMES = new Map([
  ["callback", /^(cb|done|fn)$/],
  ["function", /^(fn|f|func|cb|callback)$/],
  ["options", /^opts?$/],
  ["context", /^ctx$/],
  ["request", /^req$/],
  ["response", /^resp?$/],
  ["error", /^err$/],
  ["message", /^msg$/],
  ["directory", /^dir$/],
  ["address", /^addr$/],
  ["key", /^k$/],
  ["value", /^(v|val)$/],
  ["config", /^(cfg|conf)$/],
]);

/** A count; or names and descriptions in order, where `_` is any one parameter and `...` any number. `name!` insists on the spelling. */
function parseList(text: string): string[] {
  const items = /^\d{1,2}$/.test(text)
    ? Array<string>(Number(text)).fill("_")
    : text.replace(ORDER, "").split(/\s*,\s*/);
  if (items.every((item) => /^(\.\.\.)?[\w$]*!?$/.test(item) || isDescription(item))) return items;
  throw new UsageError('"parameters" takes a count, or names in order, such as: request, response, ...');
}

/** What callers pass is an element of a rest parameter, and not the `None` of an optional one. */
function isPassed({ hasType, rest }: Parameter, description: string, isOptional: boolean): Truth {
  const written = hasType.written?.();
  const passed = rest
    ? written?.replace(/^(\.\.\.|\[\])\s*|\[\]$/, "")
    : isOptional
      ? written?.replace(/ \| None$/, "")
      : undefined;
  const fits = passed === undefined ? false : fitsDescription(passed, description);
  return fits === true || (fits === undefined && rest ? undefined : isOfType(hasType, description));
}

/** In Go "a context" is a type, and one that says so in its name. */
const mayBeContext = ({ name, hasType }: Parameter): boolean =>
  /ctx|context|\b(interface|any)\b|^\w* [A-Z]$/i.test(`${name} ${hasType.written?.() ?? "any"}`);

function isMeant(parameter: Parameter, item: string): Truth {
  if (item === "_") return true;
  if (item === "..._") return parameter.rest;
  if (item.startsWith(ELLIPSIS)) return parameter.rest && (parameter.name === item.slice(ELLIPSIS.length) || undefined);
  if (!isDescription(item)) return parameter.name === item.replace("!", "") || (parameter.name ? false : undefined);
  if (item === `a ${parameter.name}`) return true;
  const words = item
    .split(" ")
    .slice(1)
    .map((word) => word.toLowerCase());
  const name = parameter.name.toLowerCase().replaceAll("_", "");
  const isOptional = words[0] === "optional" ? parameter.optional : true;
  const rest = words.filter((word) => word !== "optional");
  const label = rest.filter((word) => rest.length === 1 || !isTypeWord(word));
  const isCalledSo =
    !/ [A-Z]\S*$/.test(item) &&
    [rest.join(""), label.at(-1) ?? ""].some((word) => word === name || SHORT_NAMES.get(word)?.test(name));
  // A type that is named for a context may embed one.
  if (item === "a Context" && /Ctx|ctx/.test(parameter.hasType.written?.() ?? "")) return undefined;
  const typeWord = rest.length > 1 ? rest.find(isTypeWord) : undefined;
  const isOptionalOne = words[0] === "optional";
  if (isCalledSo && rest.length <= 3)
    return allOf([isOptional, !typeWord || typeWord === name || isPassed(parameter, `a ${typeWord}`, isOptionalOne)]);
  // "A path string" says more than that there is a string.
  if (typeWord && label.length > 0 && /^[a-z ]+$/.test(item) && !/ (of|to) |array|list|slice/.test(item))
    return isOfType(parameter.hasType, `a ${typeWord}`) === false ? false : undefined;
  return allOf([isOptional, isPassed(parameter, item.replace(" optional ", " "), isOptionalOne)]);
}

/** Each item must be a parameter of its own. */
function areAmong(actual: Parameter[], items: string[]): Truth {
  const free = [...actual];
  return allOf(
    items.map((item) => {
      const at = free.findIndex((each) => isMeant(each, item));
      if (at < 0) return anyOf(actual.map((each) => isMeant(each, item))) === false ? false : undefined;
      if (!free[at]?.rest) free.splice(at, 1);
      return true;
    }),
  );
}

function isInOrder({ parameters }: Signature, items: string[]): boolean {
  const positional = parameters.filter(({ keywordOnly }) => !keywordOnly);
  const places = items
    .map((item) => positional.flatMap((each, i) => (item !== ELLIPSIS && isMeant(each, item) ? [i] : [])))
    .filter((some) => some.length === 1)
    .flat();
  return places.every((place, i) => place >= (places[i - 1] ?? 0));
}

function matches({ evidence, parameters, mayTake }: Signature, items: string[]): Truth {
  if (/^\S+\.go:\d/.test(evidence) && items.includes("a context") && !parameters.some(mayBeContext)) return false;
  const [receiver] = parameters.filter((each) => each.receiver && items[0]?.replace("!", "") === each.name);
  const actual = parameters.filter((each) => !each.receiver || each === receiver);
  const listed = items.filter((item) => item !== ELLIPSIS);
  const [openStart, openEnd] = [items[0] === ELLIPSIS, items.at(-1) === ELLIPSIS];
  // No name is a line break, so this asks only whether it takes what it does not name.
  const takesAny = actual.every(({ name }) => name) && mayTake("\n") !== undefined;
  // `*Config` is no field of the `Config` that is taken.
  const mayHold = (each: Parameter): boolean =>
    holdsOptions(each) && !listed.includes(`a *${each.hasType.written?.()?.replace(/~.*/, "")}`);
  if (openStart && openEnd)
    return areAmong(actual, listed) || (takesAny || actual.some(mayHold) ? undefined : areAmong(actual, listed));
  const isOpen = takesAny || actual.some(({ rest }) => rest);
  if (listed.length > actual.length)
    return isOpen || (listed[0] === "_" && listed.length === parameters.length) ? undefined : false;
  if (takesAny && !openStart && !openEnd && !actual.some(({ rest }) => rest)) return undefined;
  const offset = openStart ? actual.length - listed.length : 0;
  const placed = listed.map((item, i): Truth => {
    const parameter = actual[offset + i];
    const here = parameter && isMeant(parameter, item);
    if (here) return !parameter.keywordOnly || !openEnd || undefined;
    // People call a parameter by words of their own, so only one that stands elsewhere shows a wrong order.
    const elsewhere = actual.some((other) => other !== parameter && isMeant(other, item));
    return elsewhere || (here === false && /[A-Z_!]| /.test(item)) ? false : undefined;
  });
  const left = openStart || openEnd ? [] : actual.slice(listed.length);
  const mayBeLeftOut =
    listed.length > 0 && listed.every((item) => item === "_") && left.every((each) => each.optional || each.rest);
  return allOf([...placed, left.length === 0 || (mayBeLeftOut ? undefined : false)]);
}

export const parameters: Probe = {
  says: ["has the parameters", "does not have the parameters"],
  expects: "a count, or names in order",
  normalise: (text) => parseList(text).join(),
  async run(inquiry) {
    const signatures = required((await entityOf(inquiry)).signatures());
    const truths = signatures.map((signature) =>
      (ORDER.test(inquiry.argument) ? isInOrder : matches)(signature, parseList(inquiry.argument)),
    );
    const holds = anyOf(truths);
    return {
      holds,
      evidence: signatures
        .filter((_, i) => truths[i] === holds)
        .slice(0, 4)
        .map(({ evidence }) => evidence)
        .join("; "),
    };
  },
};
