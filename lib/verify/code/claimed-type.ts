import { allOf, anyOf, type Truth } from "../answer.js";
import { splitOutside } from "../tokens.js";
import { fitsDescription, isDescription, isTypeWord, PLAIN, SUPERTYPE } from "./described-type.js";
import type { TypeCheck } from "./language.js";

/** The types of several results or of a tuple, without Go's names for them. */
const resultsIn = (written: string): string[] =>
  splitOutside(written.replace(/^(?:(?:\w+\.)?[Tt]uple)?[([](.+)[)\]]$/s, "$1"), ",").map((each) =>
    each.replace(/^(?!chan )\w+ (?=\S)/, ""),
  );

/** `(a string, an error)`, or `(a string)` for that and nothing else. */
function areResults(check: TypeCheck, written: string, claimed: string[]): Truth {
  const actual = resultsIn(written);
  if (actual.length === 1 && claimed.length === 1) return isOfType(check, claimed[0] ?? "");
  if (actual.length === 1 && written.startsWith("*") && claimed.at(-1) === "an error") return false;
  // One value of a named type may hold the several things.
  if (actual.length === 1 && !/^\[?\]?(string|bool|error|u?int\d*)?$/.test(written)) return undefined;
  return actual.length === claimed.length && allOf(claimed.map((each, i) => fitsDescription(actual[i] ?? "", each)));
}

/** `a string or an array of strings`: each alternative must have its match. */
function isUnion(written: string, claimed: string[]): Truth {
  const actual = splitOutside(written, "|");
  const matched = allOf([
    ...actual.map((part) => anyOf(claimed.map((each) => fitsDescription(part, each)))),
    ...claimed.map((each) => anyOf(actual.map((part) => fitsDescription(part, each)))),
  ]);
  return matched || undefined;
}

/** The check of a language whose compiler sees through aliases. */
export interface KindCheck extends TypeCheck {
  /** Whether the type is a `string`, a `function`, an `array` and so on. */
  isKind(word: string): Truth;
}

/** Compares a type that is spelt out, or one that is described in words after "a", "an" or "the". */
export function isOfType(check: TypeCheck & Partial<KindCheck>, claimed: string): Truth {
  const [, word, element] = /^an? (\w+)( of (?!.* or ).+)?$/.exec(claimed) ?? [];
  const asWritten = isAsWritten(check, claimed);
  const asKind = asWritten === undefined && word ? check.isKind?.(word.toLowerCase()) : undefined;
  return asWritten ?? (asKind && element ? undefined : asKind);
}

function isAsWritten(check: TypeCheck, claimed: string): Truth {
  const written = check.written?.();
  const results = /^\(.*\)$/s.test(claimed) ? splitOutside(claimed.slice(1, -1), ",") : [];
  if (results.some(isDescription)) return written === undefined ? undefined : areResults(check, written, results);
  if (claimed === "this" && written !== undefined && PLAIN.test(written)) return false;
  if (!isDescription(claimed)) return check(claimed);
  if (claimed.includes(" or ")) return written === undefined ? undefined : isUnion(written, claimed.split(" or "));
  const name = claimed.replace(/^\w+ /, "");
  const isClass = /^(\w+\.)?[A-Z][\w.]*$/.test(name);
  if (/^(\*|\[\])[\w.*]+$/.test(name) && !/^[(.]/.test(written ?? "")) return check(name);
  const exact = isClass || isTypeWord(name) ? check(name) : undefined;
  if (exact || written === undefined) return exact || undefined;
  if (written.startsWith("(") && resultsIn(written).length > 1 && !written.includes("=>")) {
    return resultsIn(written).every((each) => fitsDescription(each, claimed) === false) ? false : undefined;
  }
  const fits = written === "" ? false : fitsDescription(written, claimed);
  const isOtherClass =
    isClass && !SUPERTYPE.test(name.replace(/.*\./, "")) && !/\bthis\b|Self/.test(written) && !written.includes(name);
  const isOtherPrimitive = /^(str|bytes|bool)$/.test(name) && /^(\w+\.)+[A-Z]\w*$/.test(written);
  return fits ?? (exact === false && (isOtherClass || isOtherPrimitive) ? false : undefined);
}
