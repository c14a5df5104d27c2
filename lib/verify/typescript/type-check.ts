import type { Truth } from "../answer.js";
import type { KindCheck } from "../code/claimed-type.js";
import { tokensOf } from "../tokens.js";
import { readClaimedType } from "./claimed-type.js";
import { isErrorType, ts } from "./compiler.js";
import { typeText } from "./evidence.js";
import type { Compilation } from "./program.js";
import { membersOf, partsOf, sameSet, sameType } from "./same-type.js";
import { isOfKind } from "./type-kinds.js";
import { unresolvedIn } from "./unresolved.js";

const { Any, Undefined, Null, Never, Unknown, Literal, BooleanLiteral, TypeParameter, Instantiable } = ts.TypeFlags;

export interface Typed {
  type: ts.Type;
  /** The type as the code spells it, if it does. */
  annotation: ts.TypeNode | undefined;
  /** With or without `| undefined`, it is the same claim. */
  optional: boolean;
  /** Where the claim's names are looked up, innermost first. */
  scopes: ts.Node[];
}

const spelling = (text: string): string =>
  tokensOf(text.replace(/^\s*\|/, ""))
    .map((token) => token.replace(/^'(.*)'$/, '"$1"'))
    .join(" ");

const defined = (type: ts.Type): ts.Type[] => membersOf(type).filter(({ flags }) => !(flags & (Undefined | Never)));

/** The annotation is the type, unless inheriting put something else in the place of a type parameter. */
function isAsWritten(checker: ts.TypeChecker, { type, annotation }: Typed, claimed: string): boolean {
  if (!annotation || spelling(annotation.getText()) !== spelling(claimed)) return false;
  if (ts.isTypePredicateNode(annotation) || tokensOf(claimed).includes("this")) return true;
  const texts = (each: ts.Type): string[] => defined(each).map((member) => typeText(checker, member));
  return sameSet(texts(checker.getTypeFromTypeNode(annotation)), texts(type), (a, b) => a === b);
}

function compare(compilation: Compilation, typed: Typed, text: string): Truth {
  const { checker } = compilation;
  const { type: actual, annotation, optional, scopes } = typed;
  if (isAsWritten(checker, typed, text)) return true;
  if (actual.flags & Any || (annotation && unresolvedIn(checker, [annotation]))) return undefined;

  const parts = partsOf(checker, actual);
  const symbols = parts.flatMap(({ aliasSymbol, symbol }) => [symbol ?? [], aliasSymbol ?? []].flat());
  const shown = new Map(symbols.filter(({ flags }) => flags & ts.SymbolFlags.Type).map((each) => [each.name, each]));
  const read = readClaimedType(compilation, text, scopes, shown);
  if (!read || parts.some(isErrorType)) return undefined;
  if (read.invented.length) {
    const printed = tokensOf(`${typeText(checker, actual)} ${annotation?.getText()}`);
    // `ns.Thing` may be the caller's way to write a `Thing` that the type does show.
    const mayBeMeant = text.includes(".") || read.invented.some((name) => printed.includes(name));
    return mayBeMeant || parts.some(({ flags }) => flags & Any) ? undefined : false;
  }
  const claimed = read.type;
  const claimedParts = partsOf(checker, claimed);
  if (claimedParts.some(isErrorType) || unresolvedIn(checker, [read.node])) return undefined;

  const members = optional ? defined : membersOf;
  if (sameSet(members(actual), members(claimed), (a, b) => sameType(checker, a, b))) return true;

  // `readonly port = 80` has the type `80`, and nobody is wrong to call it a number.
  const isNarrow =
    parts.some(
      (part) => part.flags & Literal && !(part.flags & BooleanLiteral && parts.includes(checker.getBooleanType())),
    ) && !(claimed.flags & (Any | Unknown));
  if (!annotation && isNarrow && checker.isTypeAssignableTo(actual, claimed)) return undefined;
  // `[]` and `null` say how a value starts, not what it will hold.
  if (!annotation && (actual.flags & Null || parts.some(({ flags }) => flags & Never))) return undefined;
  // Copies of a type parameter, `this` among them, are not assignable to each other though they mean the same.
  const copied = parts.filter((part) => part.flags & TypeParameter && !claimedParts.includes(part));
  if (copied.some(({ symbol }) => claimedParts.some((part) => part.symbol === symbol))) return undefined;
  const generic = (each: ts.Type[]): boolean => each.some(({ flags }) => flags & Instantiable & ~TypeParameter);
  if (generic(parts) && generic(claimedParts)) return undefined;

  // `Context` for `Context<T>` leaves out an argument, and does not give another.
  const bare = annotation?.getText().replace(/<[^<>]*>/g, "");
  if (bare && bare !== annotation?.getText() && spelling(bare) === spelling(text)) return undefined;

  const assignable = (from: ts.Type, to: ts.Type): boolean =>
    members(from).every((member) => checker.isTypeAssignableTo(member, to));
  if (!assignable(actual, claimed) || !assignable(claimed, actual)) return false;
  // Two interfaces whose members are all optional are assignable to each other, however they differ.
  const [ours, theirs] = [actual, claimed].map((type) => {
    const [only, another] = members(type);
    return only?.isClassOrInterface() && !another ? only.getProperties().map(({ name }) => name) : undefined;
  });
  if (ours && theirs && !sameSet(ours, theirs, (a, b) => a === b)) return false;
  const hasAny = (each: ts.Type[]): boolean => each.some(({ flags }) => flags & Any);
  return hasAny(claimedParts) && !hasAny(parts) ? false : undefined;
}

export function typeCheck(compilation: Compilation, typed: Typed): KindCheck {
  function written(): string | undefined {
    const { type, annotation, optional } = typed;
    if (type.flags & Any) return annotation?.getText();
    return typeText(compilation.checker, type).replace(optional ? / \| undefined$/ : /^$/, "");
  }
  function isKind(word: string): Truth {
    const { checker } = compilation;
    const { type, annotation, optional } = typed;
    const members = optional ? defined(type) : membersOf(type);
    // `null` says how a value starts, not what it will hold.
    const isVague = annotation
      ? unresolvedIn(checker, [annotation])
      : members.every(({ flags }) => flags & (Null | Undefined | Never));
    return isVague ? undefined : isOfKind(checker, members, word);
  }
  return Object.assign((claimed: string) => compare(compilation, typed, claimed), { written, isKind });
}

/** The type that a declaration is annotated with, in TypeScript or in JSDoc. */
export function annotationOf(node: ts.Declaration | undefined): ts.TypeNode | undefined {
  if (!node || (ts.isFunctionLike(node) && !ts.isGetAccessor(node))) return undefined;
  return (node as ts.Declaration & { type?: ts.TypeNode }).type ?? ts.getJSDocType(node);
}
