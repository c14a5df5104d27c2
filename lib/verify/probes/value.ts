import { UsageError } from "../../input/errors.js";
import { escapeRegExp } from "../../input/template.js";
import { excerpt } from "../../system/plain-text.js";
import { type Answer, agreed, instead, Missing, no, type Truth, unsure } from "../answer.js";
import { entityOf, slotsOf } from "../code/entity.js";
import { grammarOf } from "../code/language.js";
import { readNamedType, startsAs, UNKNOWN_VALUE } from "../code/named-type.js";
import { sameValue } from "../code/same-value.js";
import { canonical, isDataFile, isJson, parseYaml, readData } from "../project/data-file.js";
import { cite, type Source } from "../project/source.js";
import { sourceAt } from "../target.js";
import { respaced } from "../tokens.js";
import type { Inquiry, Probe } from "./probe.js";

const entriesOf = (data: unknown): [string, unknown][] =>
  typeof data === "object" && data !== null ? Object.entries(data) : [];

function parsePointer(text: string): { keys: string[]; expected: string } | undefined {
  for (const { index } of text.matchAll(/=/g)) {
    const [pointer, json] = [text.slice(0, index).trim(), text.slice(index + 1).trim()];
    if (!/^(\/|$)/.test(pointer) || !isJson(json)) continue;
    const keys = pointer
      .split("/")
      .slice(1)
      .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    return { keys, expected: canonical(parseYaml(json).toJS()) };
  }
  if (!/^\/\S*\s*=/.test(text)) return undefined;
  throw new UsageError('"value" takes /json/pointer = JSON, such as /engines/node = ">=20"');
}

function atPointer(source: Source, keys: string[], expected: string): Answer {
  const { value, offsetOf } = readData(source);
  let data = value;
  for (const [depth, key] of keys.entries()) {
    const entry = entriesOf(data).find(([name]) => name === key);
    const names = entriesOf(data).map(([name]) => name);
    if (!entry)
      return no(`${cite(source, offsetOf(keys.slice(0, depth)))}; no key "${key}" here; ${instead(key, names)}`);
    data = entry[1];
  }
  const actual = canonical(data);
  return {
    holds: actual === expected,
    evidence: `${cite(source, offsetOf(keys))}; the value is ${excerpt(actual, 200)}`,
  };
}

const pathsIn = (data: unknown, keys: string[] = []): [string[], unknown][] =>
  keys.length > 12
    ? []
    : entriesOf(data).flatMap(([key, value]) => [
        [[...keys, key], value] as [string[], unknown],
        ...pathsIn(value, [...keys, key]),
      ]);

/** Keys of `package.json` itself, which also occur further in, as in `repository.type`. */
const PACKAGE_KEY = /^(name|version|type|types|main|module|browser|files|bin|exports|license|private)$/;

const ABOUT_OTHERS = /^(repository|funding|author|contributors|maintainers)$/;

const partsOfKey = (key: string): string[] => key.toLowerCase().split(/[-_]/).filter(Boolean);
const plainKey = (key: string): string => key.toLowerCase().replace(/[-_]/g, "");

/** The keys that words such as `ruff-line-length` describe: the key is made of some, and its path has the others. */
function described(all: [string[], unknown][], written: string): [string[], unknown][] {
  const words = written.toLowerCase().split("-");
  if (words.length < 2) return [];
  return all.filter(([keys]) => {
    const own = partsOfKey(keys.at(-1) ?? "");
    return (
      own.length > 0 &&
      own.every((part) => words.includes(part)) &&
      words.every((word) => keys.flatMap(partsOfKey).includes(word))
    );
  });
}

function compare(data: unknown, relation: string | undefined, claimed: string): Truth {
  const text = claimed.replace(/^(["'`])(.*)\1$/s, "$2");
  const hasWord = (within: string): boolean => new RegExp(`(?<![\\w-])${escapeRegExp(text)}(?![\\w-])`).test(within);
  if (relation === undefined) return true;
  if (relation === "includes") {
    const parts =
      typeof data === "object" ? entriesOf(data).map(([key, value]) => (Array.isArray(data) ? value : key)) : [data];
    if (
      parts.some(
        (part) =>
          typeof part !== "object" && hasWord(String(part).replace(/--(exclude|ignore)\S* \S+|;.*(?<=['"])$/g, "")),
      )
    )
      return true;
    // A script may run another, and an entry may hold it further down.
    return canonical(data).toLowerCase().includes(text.toLowerCase()) ||
      (typeof data === "string" &&
        (/(^|&& )run\b|\b(run-[sp]|npm|pnpm|yarn|bun|make|node)\b/.test(data) || /^[A-Z]/.test(text)))
      ? undefined
      : false;
  }
  // A table or a list may hold the plain value that is claimed, as `license = { text = "MIT" }` does.
  if (typeof data === "object" && data !== null && !/^([[{]|empty$)/.test(claimed)) return undefined;
  if (typeof data === "object") return sameValue({ text: canonical(data), resolve: () => undefined }, claimed);
  const [actual, said] = [String(data), text].map((each) => each.replace(/\s/g, ""));
  if (actual === said) return true;
  if ([actual, said].every((each = "") => /^\d+\.\d+\.\d+$/.test(each))) return false;
  const [a = "", b = ""] = [actual, said].map((each) => each?.toLowerCase().replace(/^\.\/|(\.0)+$/g, ""));
  return a.includes(b) || /\.[x*]$|^https?:/.test(b) || (b.includes(a) && /^[<>=^~]/.test(b)) ? undefined : false;
}

/** `engines.node = ">=20"`, `scripts.test includes mocha` or `scripts.lint`. The keys may begin anywhere in the file. */
function atKeys(source: Source, text: string): Answer {
  const [, written = "", relation, claimed = ""] = /^(\S+?)(?:\s*(=|\sincludes\s)\s*(.+))?$/s.exec(text) ?? [];
  const { value, offsetOf } = readData(source);
  const wanted = `.${plainKey(written.replace(/^\//, "").replaceAll("/", "."))}`;
  const all = pathsIn(value);
  const isOfPackage = /(^|\/)package\.json$/.test(source.name) && PACKAGE_KEY.test(written);
  const named = all.filter(
    ([keys]) =>
      `.${plainKey(keys.join(".").replaceAll("/", "."))}`.endsWith(wanted) &&
      !(isOfPackage && ABOUT_OTHERS.test(keys[0] ?? "")),
  );
  const whole = named.filter(([keys]) => `.${plainKey(keys.join("."))}` === wanted);
  const found = [whole, named].find((some) => some.length) ?? described(all, written);
  const [first] = found;
  if (!first) {
    const absent = `${cite(source, 0)}; no key "${written}"; ${instead(
      written.replace(/.*[./]/, ""),
      all.flatMap(([keys]) => keys.slice(-1)),
    )}`;
    const inherits = entriesOf(value).some(([key]) => key === "extends");
    if (inherits || (relation === "=" && claimed === "false"))
      return unsure(`${absent}; it may be inherited, or have a default`);
    const [last = "", ...outer] = written.toLowerCase().split(".").toReversed();
    // "A coverage script" may be called `test-cov`.
    const isDescribed =
      outer[0] === "scripts" &&
      all.some(([keys]) => keys.length === 2 && keys[0] === "scripts" && keys[1]?.includes(last.slice(0, 3)));
    // A name may stand in a value, as a requirement's does.
    if (isDescribed || (relation !== undefined && new RegExp(`["']${escapeRegExp(written)}\\b`).test(source.text)))
      return unsure(absent);
    if (relation === undefined && !/[A-Za-z]-[a-z]/.test(written)) return no(absent);
    throw new Missing(absent);
  }
  if (whole.length === 0 && isOfPackage)
    return unsure(
      `${cite(source, offsetOf(first[0]))}; "${written}" is not at the top level, but at /${first[0].join("/")}`,
    );
  const holds = agreed(found.map(([, data]) => compare(data, relation?.trim(), claimed)));
  return {
    holds,
    evidence: `${cite(source, offsetOf(first[0]))}; /${first[0].join("/")} is ${excerpt(canonical(first[1]), 200)}`,
  };
}

async function inCode(inquiry: Inquiry): Promise<Answer> {
  const { argument, target } = inquiry;
  const named = /^["'`]/.test(argument)
    ? undefined
    : readNamedType(argument.replace(/^\/(\S+)/, (_, pointer: string) => pointer.replaceAll("/", ".")));
  const isOwn =
    named?.value === undefined || target.lines !== undefined || named.path.join(".") === target.symbol.at(-1);
  const slots = isOwn ? [await entityOf(inquiry)] : await slotsOf(inquiry, named.path);
  const holds = agreed(slots.map((slot) => startsAs(slot, named?.value ?? argument.replace(/^=\s*/, ""))));
  return { holds, evidence: [slots[0]?.evidence, ...(holds === undefined ? [UNKNOWN_VALUE] : [])].join("; ") };
}

export const value: Probe = {
  says: ["has the value", "does not have the value"],
  expects: "/json/pointer = JSON, or a constant's value",
  normalise: (text) => JSON.stringify(parsePointer(text) ?? respaced(text)),
  async run(inquiry) {
    const { view, place, target, argument } = inquiry;
    const isCode =
      place.kind === "package" || grammarOf(place.name) || (target.symbol.length && !isDataFile(place.name));
    if (isCode) return inCode(inquiry);
    const source = sourceAt(view, place);
    const pointer = target.symbol.length ? undefined : parsePointer(argument);
    if (pointer) return atPointer(source, pointer.keys, pointer.expected);
    return atKeys(
      source,
      target.symbol.length ? `${target.symbol.join(".")} = ${argument.replace(/^[\w./-]*\s*=\s/, "")}` : argument,
    );
  },
};
