import { allOf, anyOf, type Truth } from "../answer.js";
import { field, fields, findKinds, type Node, parseSnippet, partsOf } from "../code/syntax-tree.js";
import type { Source } from "../project/source.js";
import type { Build } from "./build.js";
import { claimedMeaning } from "./names.js";
import { type GoType, readList, typeOf, underlying } from "./types.js";

const WITH_PATH = /[\w.~-]+(?:\/[\w.~-]+)+(?=\.\w)/g;
const NUMERIC = /^(u?int|float|complex)(\d*|ptr)$/;
/** Words that name a kind of type, and the head that each stands for. */
const KINDS = new Map([
  ...["struct", "interface", "map", "func", "slice", "array", "chan"].map((word) => [word, word] as const),
  ["function", "func"],
  ["channel", "chan"],
  ["pointer", "*"],
]);

const lastName = ({ names }: GoType): string | undefined => names?.[0]?.replace(/.*\./, "");

/** The names in a parameter or result list; empty for an entry without one. */
export const namesIn = (list: Node | undefined): string[] =>
  partsOf(list).flatMap((entry) => {
    const names = fields(entry, "name").map((name) => name.text());
    return names.length ? names : [""];
  });

/** The types that a claim lists, with or without brackets and names. Nothing if it is not Go. */
export function claimedList(
  build: Build,
  source: Source,
  text: string,
): { types: GoType[]; names: string[] } | undefined {
  const paths: string[] = [];
  const plain = text.trim().replace(WITH_PATH, (path) => `_path${paths.push(path) - 1}`);
  const root = parseSnippet("go", `func _${/^\(.*\)$/s.test(plain) ? plain : `(${plain})`}`);
  const [declaration, another] = root ? findKinds(root, ["function_declaration"]) : [];
  if (!declaration || another || field(declaration, "result") || partsOf(root).length > 1) return undefined;
  const restored = (name: string): string => name.replace(/^_path(\d+)/, (all, i) => paths[i] ?? all);
  const list = field(declaration, "parameters");
  const types = readList({ build, source, meaning: (name) => claimedMeaning(build, source, restored(name)) }, list);
  return { types, names: namesIn(list) };
}

export function claimedType(build: Build, source: Source, text: string): GoType | undefined {
  const { types = [], names = [] } = claimedList(build, source, text) ?? {};
  // `untyped string` and `slice string` would read as a name and its type.
  return types.length === 1 && names[0] === "" ? types[0] : undefined;
}

/** Whether two types of the code are identical. If `aligned`, type parameters in the same place stand for one type. */
export function identical(a: GoType, b: GoType, aligned: boolean): Truth {
  if (a.typeParameter !== undefined || b.typeParameter !== undefined)
    return (aligned && a.typeParameter === b.typeParameter) || undefined;
  if (a.head !== b.head)
    return a.opaque || b.opaque || ((a.unread || b.unread) && lastName(a) === lastName(b)) ? undefined : false;
  return (
    a.parts.length === b.parts.length &&
    allOf(a.parts.map((part, i) => b.parts[i] && identical(part, b.parts[i], aligned)))
  );
}

/** A function or map type and the name that is defined as it are not identical, but each can be passed as the other. */
function spellsOut(build: Build, actual: GoType, claimed: GoType): boolean {
  const [real, said] = [actual, claimed].map((type) => underlying(build, type)[0] ?? type);
  const literal = actual.declarations ? claimed : actual;
  if (!real || !said || literal.declarations || !/^(func|map|slice|struct|interface)$/.test(literal.head)) return false;
  return real.head === said.head && isClaimed(build, real, said, true) !== false;
}

/** Whether a type of the code is the one that a claim spells, perhaps without a package's name or type arguments. */
export function isClaimed(build: Build, actual: GoType, claimed: GoType, exactly = false): Truth {
  const [said = ""] = claimed.names ?? [];
  const asWritten = said === actual.names?.[0];
  if (actual.head !== claimed.head && !asWritten) {
    if (!actual.names?.includes(said)) {
      const mayBeAlias = (actual.unread || claimed.unread) && lastName(actual) === lastName(claimed);
      const near = actual.opaque || claimed.opaque || mayBeAlias || (!exactly && spellsOut(build, actual, claimed));
      return near ? undefined : false;
    }
    // The name fits, but where the claim stands it means another type.
    if (claimed.declarations) return undefined;
  }
  if (claimed.names && claimed.parts.length === 0) return true;
  if (actual.parts.length !== claimed.parts.length) return actual.names && !actual.parts.length ? undefined : false;
  return allOf(actual.parts.map((part, i) => claimed.parts[i] && isClaimed(build, part, claimed.parts[i], exactly)));
}

/** Whether a value or a declared type has the type of a claim about `source`. */
export function hasType(build: Build, source: Source, actual: GoType, text: string): Truth {
  const kind = KINDS.get(text.trim());
  if (kind) {
    const heads = underlying(build, actual).map((each) => (each.unread ? undefined : each.head.replace("<-", "")));
    const [head] = heads;
    const loose = ["any interface", "slice array", "... slice", "* struct"].includes(`${head} ${kind}`);
    return head === undefined || loose || heads.some((each) => each !== head) ? undefined : head === kind;
  }
  const claimed = claimedType(build, source, actual.untyped ? text.replace(/^untyped\s+/, "") : text);
  if (!claimed) return undefined;
  if (actual.head === "..." && actual.parts[0]) {
    // A variadic parameter `...T` is a `[]T` too; to call it a `T` is neither right nor wrong.
    const [element] = claimed.head === "..." || claimed.head === "slice" ? claimed.parts : [];
    const same = element ? isClaimed(build, actual.parts[0], element) : false;
    return same === false && isClaimed(build, actual.parts[0], claimed) !== false ? undefined : same;
  }
  const same = isClaimed(build, actual, claimed);
  // A number without a type can be used as any of the numeric types.
  const converts = actual.untyped && NUMERIC.test(actual.head) && (NUMERIC.test(claimed.head) || text === "float");
  return same === false && converts ? undefined : same;
}

/** To name one of several results is neither right nor wrong, and so is to give a result another name. */
export function resultsAre(build: Build, source: Source, result: Node | undefined, text: string): Truth {
  const actual = readList({ build, source }, result);
  if (actual[0] && KINDS.has(text))
    return anyOf(actual.map((each) => hasType(build, source, each, text))) && (actual.length === 1 || undefined);
  const claimed = claimedList(build, source, /^(void|nothing)$/.test(text) ? "" : text);
  if (!claimed) return undefined;
  const names = result?.kind() === "parameter_list" ? namesIn(result) : [];
  const [only] = claimed.types.length === 1 ? claimed.types : [];
  // `nil` and `err` are values that it may well return.
  if (actual.length && (/^(nil|true|false)$/.test(text) || names.includes(text))) return undefined;
  if (only && actual.length > 1 && actual.some((each) => isClaimed(build, each, only) !== false)) return undefined;
  const renamed = claimed.names.some((name, i) => name && names[i] && name !== names[i]);
  return isClaimed(build, typeOf("()", ...actual), typeOf("()", ...claimed.types)) && (renamed ? undefined : true);
}
