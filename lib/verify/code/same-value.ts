import { allOf, anyOf, type Truth } from "../answer.js";
import { tokensOf } from "../tokens.js";
import type { Expression } from "./language.js";
import { definitionOf, evaluate, type Literal, settled } from "./literal.js";

const spelling = (code: string): string =>
  tokensOf(code.replace(/,(?=\s*[)\]}])|;\s*$/g, ""))
    .map((token) => token.replace(/^'([^"]*)'$/, '"$1"'))
    .join(" ");

const lastOf = (name: string): string => name.slice(name.lastIndexOf(".") + 1);

/** The names that a value goes by, outermost first. */
const namesOf = (literal: Literal | undefined): string[] =>
  literal?.kind === "name" ? [literal.name, ...namesOf(literal.value)] : [];

const isSameName = (a: string, b: string): boolean => `.${a}`.endsWith(`.${b}`) || `.${b}`.endsWith(`.${a}`);

function sameScalar(actual: unknown, claimed: unknown): Truth {
  if (actual === claimed) return true;
  if (
    [actual, claimed]
      .map((each) => typeof each)
      .sort()
      .join() === "bigint,number"
  )
    return sameScalar(Number(actual), Number(claimed)) === false ? false : undefined;
  // A long fraction may be rounded, and a duration in nanoseconds may be given in seconds or milliseconds.
  if (typeof actual === "number" && typeof claimed === "number" && claimed !== 0) {
    const [given = 0, said = 0] = [actual, claimed].map((each) => String(each).split(".")[1]?.length ?? 0);
    const isRounded = given > 2 && said > 0 && Math.abs(actual - claimed) < Math.min(10 ** -said, Math.abs(actual) / 4);
    if (isRounded || [1e6, 1e9].includes(actual / claimed)) return undefined;
  }
  // `"5"` for 5 and `null` for `undefined` are slips of the pen more often than claims.
  return String(actual ?? "null") === String(claimed ?? "null") ? undefined : false;
}

function sameItems(actual: Literal[], claimed: Literal[], ordered: boolean): Truth {
  const inOrder =
    actual.length === claimed.length && allOf(actual.map((each, i) => claimed[i] && sameLiteral(each, claimed[i])));
  if (inOrder) return true;
  const asSets = allOf([
    ...actual.map((x) => anyOf(claimed.map((y) => sameLiteral(x, y)))),
    ...claimed.map((y) => anyOf(actual.map((x) => sameLiteral(x, y)))),
  ]);
  return ordered && asSets ? undefined : asSets;
}

/** A word that nothing declares is a string without its quotes, or else an invention. */
function sameAsWord(actual: Literal, word: string): Truth {
  if (actual.kind !== "scalar" || typeof actual.value !== "string") return undefined;
  if (actual.value === word) return true;
  const near = actual.value.toLowerCase().replaceAll("-", "").includes(lastOf(word).toLowerCase().replaceAll("-", ""));
  return near || /^[A-Za-z_]+\.[A-Za-z]/.test(word) || actual.value === "" ? undefined : false;
}

/** Two functions or classes. One may wrap another whose name it repeats, as `_lazy_sha1` does. */
function sameDefinition(actual: string, claimed: string): Truth {
  const [a = "", b = ""] = [actual, claimed].map((each) => lastOf(each).toLowerCase());
  return actual === claimed || (a.includes(b) || b.includes(a) ? undefined : false);
}

export function sameLiteral(written: Literal, said: Literal): Truth {
  if (said.kind === "name" && namesOf(written).some((name) => isSameName(name, said.name))) return true;
  const [actual, claimed] = [settled(written), settled(said)];
  const [defined, meant] = [actual, claimed].map(definitionOf);
  if (defined && meant) return sameDefinition(defined, meant);
  if (meant && said.kind === "name") return sameAsWord(actual, said.name);
  // A function that does nothing may be called None.
  if (defined && claimed.kind === "scalar" && claimed.value === null)
    return /none|nothing|no_?op|null|nil/i.test(lastOf(defined)) ? undefined : false;
  // Two objects that one module offers side by side, such as `os.Stdout` and `os.Stderr`.
  const [ours, theirs] = [written, said].map((each) =>
    each.kind === "name" ? /^(\w+)\.\w+$/.exec(each.name)?.[1] : undefined,
  );
  if (
    ours &&
    ours === theirs &&
    actual.kind !== "scalar" &&
    !namesOf(said).some((name) => namesOf(written).some((each) => isSameName(each, name)))
  )
    return false;
  if (actual.kind === "unread" || claimed.kind === "unread") {
    const bare = actual.kind === "scalar" && claimed.kind === "unread" && /^\w[\w./+:-]*$/.test(claimed.text);
    if (bare) return sameAsWord(actual, claimed.text);
    return (
      (actual.kind === "unread" && claimed.kind === "unread" && spelling(actual.text) === spelling(claimed.text)) ||
      undefined
    );
  }
  if (said.kind === "name" && actual.kind === "scalar" && actual.value === said.name) return true;
  if (claimed.kind === "name")
    return actual.kind === "name"
      ? isSameName(actual.name, claimed.name) || undefined
      : sameAsWord(actual, claimed.name);
  if (actual.kind === "name") return undefined;
  if (actual.kind === "scalar" && claimed.kind === "scalar") {
    // Another constant that happens to be equal is not the one that was named.
    return (
      sameScalar(actual.value, claimed.value) && (said.kind === "name" && written.kind === "name" ? undefined : true)
    );
  }
  if (actual.kind === "list" && claimed.kind === "list") return sameItems(actual.items, claimed.items, actual.ordered);
  if (actual.kind === "record" && claimed.kind === "record") {
    // Such a key may be a constant that stands for the claimed one.
    const hasNamedKeys = [...actual.entries.keys()].some((key) => /^[A-Z]|\./.test(key));
    const shared = allOf(
      [...claimed.entries].map(([key, value]) =>
        actual.entries.has(key)
          ? sameLiteral(actual.entries.get(key) ?? value, value)
          : hasNamedKeys
            ? undefined
            : false,
      ),
    );
    // A claim may give only the entries that matter to it.
    return shared && actual.entries.size > claimed.entries.size ? (claimed.entries.size ? undefined : false) : shared;
  }
  if (actual.kind === "call" && claimed.kind === "call") {
    const comparable = isSameName(actual.callee, claimed.callee) && actual.items.length === claimed.items.length;
    const alike =
      comparable && actual.items.every((each, i) => settled(each).kind === settled(claimed.items[i] ?? each).kind);
    if (!comparable && actual.definition?.startsWith("class ") && claimed.definition?.startsWith("class "))
      return sameDefinition(actual.definition, claimed.definition) && undefined;
    // Two sentinels such as `object()` are written alike and still differ.
    const isSentinel = said.kind === "name" && claimed.items.length === 0;
    return alike && !isSentinel ? sameItems(actual.items, claimed.items, true) : undefined;
  }
  const isEmpty = (each: Literal): boolean =>
    (each.kind === "list" && !each.items.length) || (each.kind === "record" && !each.entries.size);
  if (isEmpty(actual) && isEmpty(claimed)) return undefined;
  if (actual.kind === "list" && actual.items.length === 1)
    return sameLiteral(actual.items[0] ?? actual, claimed) === false ? false : undefined;
  if (actual.kind === "call") return sameAsCall(actual, claimed);
  // A single value may be said of one entry of a table.
  return claimed.kind === "call" || (claimed.kind === "scalar" && claimed.value !== null && !isEmpty(actual))
    ? undefined
    : false;
}

/** `Timeout(5)` is not `None`, and nobody means it by 30. Whether it "is" 5 is a matter of wording. */
function sameAsCall({ callee, items, constructs }: Extract<Literal, { kind: "call" }>, claimed: Literal): Truth {
  if (callee === "Symbol" || callee === "Symbol.for") return claimed.kind === "scalar" ? false : undefined;
  if (!constructs && !/^[A-Z]/.test(lastOf(callee))) return undefined;
  if (claimed.kind !== "scalar")
    return constructs && items.length === 0 && /^(Weak)?(Map|Set)$/.test(callee) && claimed.kind === "record"
      ? false
      : undefined;
  const given = items
    .map(settled)
    .flatMap((each) => (each.kind === "record" ? [...each.entries.values()].map(settled) : [each]));
  const [only] = given.length === 1 ? given : [];
  const comparable = only?.kind === "scalar" && (typeof only.value === typeof claimed.value || claimed.value === null);
  return comparable && sameLiteral(only, claimed) === false ? false : undefined;
}

const SECONDS: [RegExp, number][] = [
  [/^(ms|millis(econds?)?)$/i, 0.001],
  [/^(s|secs?|seconds?)$/, 1],
  [/^(mins?|minutes?)$/, 60],
  [/^(h|hours?)$/, 3_600],
  [/^days?$/, 86_400],
];

/** `30 seconds` or `8 MiB`. Code seldom says its unit, so only a figure that fits in no unit is refuted. */
function sameQuantity(actual: Expression, claimed: string): { holds: Truth } | undefined {
  const [, figure, unit = ""] = /^(\d[\d_]*(?:\.\d+)?) ?([A-Za-z]+)$/.exec(claimed) ?? [];
  const count = Number(figure?.replaceAll("_", ""));
  const seconds = SECONDS.find(([name]) => name.test(unit))?.[1];
  const power = /^bytes?$/.test(unit)
    ? 0
    : /^[KMG]i?B$/i.test(unit)
      ? "KMG".indexOf(unit[0]?.toUpperCase() ?? "") + 1
      : undefined;
  if (seconds === undefined && power === undefined) return undefined;
  const inSeconds = count * (seconds ?? 0);
  const certain =
    power === undefined ? [inSeconds * 1e9, inSeconds * 1e3] : [count * 1024 ** power, count * 1000 ** power];
  // Python counts seconds, and often shows it with a decimal point.
  const possible = power === undefined ? [inSeconds, count] : [count];
  if (power === undefined && (/\.\d/.test(actual.text) || inSeconds !== count)) certain.push(inSeconds);
  const written = evaluate(actual);
  const is = (value: number): Truth => sameLiteral(written, { kind: "scalar", value: Number(value.toPrecision(15)) });
  const isDuration = /\btime\./.test(actual.text);
  if (isDuration) return { holds: is(inSeconds * 1e9) };
  return { holds: anyOf([...certain.map(is), ...possible.map((value) => (is(value) === false ? false : undefined))]) };
}

/** Whether code gives the value that a claim spells out. The claim's names are looked up where the code stands. */
export function sameValue(actual: Expression, claimed: string): Truth {
  if (spelling(actual.text) === spelling(claimed)) return true;
  const quantity = sameQuantity(actual, claimed);
  if (quantity) return quantity.holds;
  if (claimed === "empty") return anyOf(['""', "[]", "{}"].map((each) => sameValue(actual, each)));
  return sameLiteral(evaluate(actual), evaluate({ text: claimed, resolve: actual.resolve }));
}
