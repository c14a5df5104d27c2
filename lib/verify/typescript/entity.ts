import { excerpt } from "../../system/plain-text.js";
import { type Answer, agreed, anyOf, instead, no, unsure } from "../answer.js";
import type { Entity } from "../code/language.js";
import { opaqueEntity } from "../code/opaque-entity.js";
import { addedMember, assignedEntity } from "./assigned-entity.js";
import { isJavaScript, ts } from "./compiler.js";
import { citeNode, regionOf, typeText } from "./evidence.js";
import { relates } from "./heritage.js";
import { initializerOf, withEntry } from "./initializer.js";
import { allMembers, listsMembers, literalsOf, memberDoubt } from "./members.js";
import type { Describing } from "./parameters.js";
import type { Compilation } from "./program.js";
import { writesTo } from "./script-members.js";
import { signaturesOf } from "./signature.js";
import { decoratorsOf, hasTrait } from "./traits.js";
import { annotationOf, typeCheck } from "./type-check.js";
import { aliased } from "./unresolved.js";
import { givenValue } from "./values.js";
import { isTopLevel } from "./wrappers.js";

const { Class, Value, Property, Variable, Optional } = ts.SymbolFlags;

/** A node from which a declaration's type parameters are in scope. */
function scopeOf(node: ts.Node): ts.Node {
  const generic = ts.isClassLike(node) || ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
  return (generic ? node.typeParameters?.[0] : undefined) ?? node;
}

/** The function or class that a declaration only names again, as `module.exports = { run }` and `a.run = run` do. */
function namedBy(checker: ts.TypeChecker, node: ts.Declaration): ts.Symbol | undefined {
  const value = givenValue(node);
  const named = ts.isShorthandPropertyAssignment(node)
    ? checker.getShorthandAssignmentValueSymbol(node)
    : value && ts.isIdentifier(value) && !ts.isVariableDeclaration(node) && checker.getSymbolAtLocation(value);
  const target = named ? aliased(checker, named) : undefined;
  const isCode = target && (target.flags & (ts.SymbolFlags.Function | Class) || ts.isShorthandPropertyAssignment(node));
  return isCode && target.declarations ? target : undefined;
}

/** The declarations that hold a symbol's code. */
const declarationsOf = (checker: ts.TypeChecker, symbol: ts.Symbol): ts.Declaration[] =>
  (symbol.declarations ?? [])
    .flatMap((node) => namedBy(checker, node)?.declarations ?? [node])
    .filter((node) => !ts.isIdentifier(node));

/** The top-level statement that adds to a prototype by this node, which may be one entry of `A.prototype = {…}`. */
function prototypeStatement(node: ts.Node): ts.Node | undefined {
  const whole = ts.isObjectLiteralElement(node) ? node.parent.parent : node;
  return whole.getText().includes(".prototype") && isTopLevel(whole.parent.parent) ? whole : undefined;
}

export const describing = (compilation: Compilation): Describing => ({
  ...compilation,
  describe: (symbols, scopes) => toEntity(compilation, symbols, scopes),
});

/**
 * `found` has two symbols when a static and an instance member share a name. `owners` are the declarations that
 * the target passed through, innermost first.
 */
export function toEntity(compilation: Compilation, found: ts.Symbol[], owners: ts.Node[]): Entity | Answer {
  const { checker } = compilation;
  const symbols = found.map((symbol) => aliased(checker, symbol));
  const [symbol] = symbols;
  if (!symbol || symbols.some((each) => checker.isUnknownSymbol(each))) {
    const node = found[0]?.declarations?.[0];
    const why = "the compiler cannot resolve what this name stands for";
    // `exports.json = parser.json` makes the name, whatever it then holds.
    if (node && givenValue(node) && !ts.isVariableDeclaration(node))
      return assignedEntity(describing(compilation), node, givenValue(node), owners);
    return unsure(`${node ? `${citeNode(compilation, node)}; ` : ""}${why}`);
  }
  const declarations = symbols.flatMap((each) => declarationsOf(checker, each));
  const shown = declarations[0] ?? owners[0];
  const scopes = [...(symbol.flags & Property ? [] : declarations.map(scopeOf)), ...owners, ...declarations];
  const annotation = annotationOf(declarations[0]);
  const cited = shown ? citeNode(compilation, shown) : symbol.name;
  const isData = symbol.flags & (Property | Variable) && !(symbol.flags & ts.SymbolFlags.Type);
  const type = isData ? checker.getTypeOfSymbol(symbol) : undefined;
  const inferred = type && !type.getCallSignatures().length && (!annotation || symbol.flags & ts.SymbolFlags.Transient);
  const evidence = inferred ? `${cited}, of type ${excerpt(typeText(checker, type), 200)}` : cited;

  const heir = (symbol.valueDeclaration && namedBy(checker, symbol.valueDeclaration)) ?? symbol;

  const checks = symbols.map((each) =>
    typeCheck(compilation, {
      type: each.flags & Value ? checker.getTypeOfSymbol(each) : checker.getDeclaredTypeOfSymbol(each),
      annotation: annotationOf(each.declarations?.[0]),
      optional: (each.flags & Optional) !== 0,
      scopes,
    }),
  );

  const namesOfMembers = (): string[] =>
    [...symbols.flatMap((each) => allMembers(checker, each)), ...writesTo(checker, declarations)]
      .flatMap(({ name }) => name ?? [])
      .filter((name) => name !== "prototype");

  const entity: Entity = {
    evidence,
    is: (trait) => agreed(symbols.map((each) => hasTrait(checker, each, declarationsOf(checker, each), trait))),
    initializer: () => initializerOf(checker, symbol),
    decorators: () => decoratorsOf(checker, declarations),
    extends: (name, directly) => relates(compilation, heir, evidence, { relation: "extends", name, directly }),
    implements: (name) => relates(compilation, heir, evidence, { relation: "implements", name, directly: false }),
    optional:
      symbols.some(({ flags }) => flags & Optional) ||
      (shown && isJavaScript(shown.getSourceFile()) ? undefined : false),
    hasType: Object.assign((claimed: string) => anyOf(checks.map((check) => check(claimed))), {
      written: checks[0]?.written,
      isKind: (word: string) => anyOf(checks.map((check) => check.isKind(word))),
    }),
    // A constructor function's methods are a part of it, as a class's are.
    regions: () =>
      [
        ...declarations,
        ...new Set(writesTo(checker, declarations).flatMap(({ node }) => prototypeStatement(node) ?? [])),
      ].map((node) => regionOf(compilation, node)),
    signatures() {
      const all = symbols.map((each) =>
        signaturesOf(describing(compilation), each, [...owners, ...declarations.map(scopeOf)], evidence),
      );
      const lists = all.filter((each) => Array.isArray(each));
      return lists.length ? lists.flat() : (all[0] ?? []);
    },
    memberNames() {
      const literals = literalsOf(checker, symbol);
      if (!literals) return listsMembers(checker, symbol) ? namesOfMembers() : undefined;
      // `literalsOf` leaves out `null` and `undefined`.
      const isNullable = declarations.some((node) => /\b(null|undefined)\b/.test(node.getText()));
      return literals.complete && !isNullable ? literals.values : undefined;
    },
    member(name) {
      const constructors =
        symbol.flags & Class ? symbol.members?.get(ts.InternalSymbolName.Constructor)?.declarations : [];
      if (name === "constructor" && constructors?.[0]) {
        const regions = constructors.map((node) => regionOf(compilation, node));
        return {
          ...entity,
          evidence: citeNode(compilation, constructors[0]),
          regions: () => regions,
          hasType: () => undefined,
        };
      }
      if (name === "constructor" && symbol.flags & (Class | ts.SymbolFlags.Function)) return entity;
      if (name === "prototype" && symbol.flags & (ts.SymbolFlags.Function | Class)) return entity;
      const members = symbols.flatMap((each) => allMembers(checker, each));
      const literals = literalsOf(checker, symbol);
      if (literals?.values.includes(name)) return opaqueEntity(evidence, "it is one of the union's values");
      if (literals?.complete) return no(`${evidence}; no value "${name}"; ${instead(name, literals.values)}`);
      const named = members.filter((each) => each.name === name);
      if (named.length) return withEntry(checker, toEntity(compilation, named, scopes), symbol, name);
      const added = addedMember(describing(compilation), heir, name, scopes);
      if (added) return added;
      const doubt = symbols.map((each) => memberDoubt(compilation, each, name)).find(Boolean);
      if (doubt) return unsure(`${evidence}; ${doubt}`);
      return no(`${evidence}; no member "${name}"; ${instead(name, namesOfMembers())}`);
    },
  };
  return entity;
}
