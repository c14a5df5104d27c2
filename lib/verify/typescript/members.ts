import { ts } from "./compiler.js";
import { exportDoubt } from "./exports.js";
import { ancestorsOf } from "./heritage.js";
import type { Compilation } from "./program.js";
import { membersOf } from "./same-type.js";
import { scriptDoubt } from "./script-members.js";
import { unresolvedIn } from "./unresolved.js";
import { givenValue } from "./values.js";

const { Class, Interface, TypeAlias, Value, Module, Enum } = ts.SymbolFlags;
const { Any, Unknown, NonPrimitive, Instantiable, Never } = ts.TypeFlags;

/** The types whose properties count as a symbol's members: a class has its instances' and its own. */
export function facesOf(checker: ts.TypeChecker, symbol: ts.Symbol): ts.Type[] {
  const declared = symbol.flags & (Class | Interface | TypeAlias) ? [checker.getDeclaredTypeOfSymbol(symbol)] : [];
  const own = symbol.flags & Value ? [checker.getTypeOfSymbol(symbol)] : [];
  // `const A = class {}` and `A: typeof B` are classes too.
  const instances = symbol.flags & Class ? [] : own.flatMap((type) => type.getConstructSignatures().slice(0, 1));
  return [...declared, ...instances.map((signature) => signature.getReturnType()), ...own].map((type) =>
    type.flags & Unknown ? type : type.getNonNullableType(),
  );
}

export function allMembers(checker: ts.TypeChecker, symbol: ts.Symbol): ts.Symbol[] {
  const properties = facesOf(checker, symbol).flatMap((type) =>
    checker.getPropertiesOfType(checker.getApparentType(type)),
  );
  const exported = symbol.flags & Module && !(symbol.flags & (Class | Enum)) ? checker.getExportsOfModule(symbol) : [];
  const nested = symbol.flags & Module ? [...(symbol.exports?.values() ?? [])] : [];
  const named = (each: ts.Symbol): boolean => !/^__(@|export$)/.test(each.name);
  return [...new Set([...properties, ...exported, ...nested])].filter(named);
}

/** Whether a symbol is an enum, a class or one object type, whose members all have names and are no namespace's. */
export function listsMembers(checker: ts.TypeChecker, symbol: ts.Symbol): boolean {
  const faces = facesOf(checker, symbol);
  const isObject = (type: ts.Type): boolean =>
    (type.flags & ts.TypeFlags.Object) !== 0 && !checker.isArrayLikeType(type);
  const hasComputedKey = (type: ts.Type): boolean =>
    (type.flags & ts.TypeFlags.Object) !== 0 && type.getProperties().some(({ name }) => name.startsWith("__@"));
  if (symbol.declarations?.some(ts.isModuleDeclaration) || faces.some(hasComputedKey)) return false;
  return (
    (symbol.flags & (Class | Interface | Enum)) !== 0 || ((symbol.flags & TypeAlias) !== 0 && faces.every(isObject))
  );
}

/** Why a symbol may have a member that the compiler does not list. */
export function memberDoubt(compilation: Compilation, symbol: ts.Symbol, name: string): string | undefined {
  const { checker } = compilation;
  const faces = facesOf(checker, symbol);
  const variants = faces.flatMap(membersOf);
  const parts = variants.flatMap((type) => (type.isIntersection() ? type.types : [type]));
  // `Object.create(base)` has the type `any`, but it starts with nothing more than its base has.
  const created = /^Object\.create\([^,]*\)$/.test(
    (symbol.valueDeclaration && givenValue(symbol.valueDeclaration))?.getText() ?? "",
  );
  if (!created && parts.some(({ flags }) => flags & (Any | Unknown | NonPrimitive | Instantiable | Never))) {
    return "its type is `any`, unresolved or generic, so its members are not known";
  }
  if (
    variants.some((type) =>
      checker.getPropertiesOfType(checker.getApparentType(type)).some((each) => each.name === name),
    )
  ) {
    return `only some variants of its union have "${name}"`;
  }
  const admits = ({ keyType }: ts.IndexInfo): boolean =>
    keyType.flags & ts.TypeFlags.Number
      ? /^\d+$/.test(name)
      : checker.isTypeAssignableTo(checker.getStringLiteralType(name), keyType);
  if (variants.some((type) => checker.getIndexInfosOfType(type).some(admits))) {
    return `it has an index signature, which admits "${name}" without declaring it`;
  }
  const isGenericMapping = (type: ts.Type): boolean =>
    ((type as ts.ObjectType).objectFlags & ts.ObjectFlags.Mapped) !== 0 && type.getProperties().length === 0;
  if (parts.some(isGenericMapping)) return "its members depend on a type parameter";

  const related = [...parts, ...parts.flatMap((type) => type.aliasTypeArguments ?? [])];
  const declarations = [symbol, ...related.map((type) => type.getSymbol())].flatMap((each) => each?.declarations ?? []);
  const unresolved = unresolvedIn(checker, declarations);
  if (unresolved) return `it builds on ${unresolved}, which the compiler cannot resolve`;
  if (name in Object.prototype || (!(symbol.flags & Class) && name in Function.prototype && parts.some(isCallable))) {
    return `"${name}" is not declared, but the language provides it`;
  }
  const ancestors = ancestorsOf(checker, symbol).filter(({ relation }) => relation === "extends");
  const unknown = ancestors.find((each) => !each.symbol);
  if (unknown) return `it builds on ${unknown.node.getText()}, which the compiler cannot resolve`;
  const bases = ancestors.flatMap((each) => each.symbol?.declarations ?? []);
  const added = scriptDoubt(compilation, [...new Set([...declarations, ...bases])], name);
  if (added) return added;
  return symbol.declarations?.some(ts.isSourceFile) ? exportDoubt(compilation, symbol, name) : undefined;
}

const isCallable = (type: ts.Type): boolean => type.getCallSignatures().length > 0;

/** The values of a union such as `"a" | "b"`. `complete` is false when it also has other parts. */
export function literalsOf(
  checker: ts.TypeChecker,
  symbol: ts.Symbol,
): { values: string[]; complete: boolean } | undefined {
  const parts = symbol.flags & TypeAlias ? membersOf(checker.getDeclaredTypeOfSymbol(symbol).getNonNullableType()) : [];
  const values = parts.flatMap((type) =>
    type.isStringLiteral() || type.isNumberLiteral() ? [String(type.value)] : [],
  );
  return values.length ? { values, complete: values.length === parts.length } : undefined;
}
