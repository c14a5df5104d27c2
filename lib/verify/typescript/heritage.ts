import { escapeRegExp } from "../../input/template.js";
import { type Answer, no, unsure, yes } from "../answer.js";
import { respaced } from "../tokens.js";
import { isJavaScript, localsOf, ts, walk } from "./compiler.js";
import type { Compilation } from "./program.js";
import { aliased } from "./unresolved.js";
import { assignmentOf, givenValue, unwrapped } from "./values.js";

export interface Ancestor {
  /** As the code names it, with its type arguments. */
  node: ts.Node;
  /** Nothing when the compiler cannot resolve it. */
  symbol: ts.Symbol | undefined;
  /** `parts` are those of a type alias, which has no base in the strict sense. */
  relation: "extends" | "implements" | "parts";
  direct: boolean;
}

/** `B` of `Object.create(B.prototype)`, `Object.create(B)` and `B.prototype`. */
function prototypeOwner(wrapped: ts.Expression): ts.Expression {
  const node = unwrapped(wrapped);
  if (ts.isCallExpression(node) && node.arguments[0] && node.expression.getText() === "Object.create")
    return prototypeOwner(node.arguments[0]);
  if (ts.isNewExpression(node)) return node.expression;
  return ts.isPropertyAccessExpression(node) && node.name.text === "prototype" ? node.expression : node;
}

/** The bases that JavaScript gives without the `class` keyword. */
function prototypeBases(symbol: ts.Symbol, file: ts.SourceFile): ts.Expression[] {
  const bases: ts.Expression[] = [];
  const isOwn = (node: ts.Node | undefined): boolean => node?.getText().replace(/\.prototype$/, "") === symbol.name;
  walk(file, (node) => {
    const assignment = assignmentOf(node);
    const [first, second] =
      ts.isCallExpression(node) && /(inherits|setPrototypeOf)$/i.test(node.expression.getText()) ? node.arguments : [];
    if (second && isOwn(first)) bases.push(second);
    const target = assignment?.left.getText();
    if (assignment && [`${symbol.name}.prototype`, `${symbol.name}.prototype.__proto__`].includes(target ?? ""))
      bases.push(assignment.right);
  });
  const value = symbol.valueDeclaration && givenValue(symbol.valueDeclaration);
  if (value?.getText().startsWith("Object.create(")) bases.push(value);
  return bases
    .map(prototypeOwner)
    .filter((node) => !ts.isObjectLiteralExpression(node) && node.kind !== ts.SyntaxKind.NullKeyword);
}

function basesOf(checker: ts.TypeChecker, symbol: ts.Symbol): Omit<Ancestor, "direct">[] {
  const toAncestor = (node: ts.Node, name: ts.Node, relation: Ancestor["relation"]): Omit<Ancestor, "direct"> => {
    const named = checker.getSymbolAtLocation(name);
    const target = named && aliased(checker, named);
    // `const Base = require("x").Base` is a variable whose type is the class.
    const held =
      target &&
      target.flags & (ts.SymbolFlags.Variable | ts.SymbolFlags.Property) &&
      !(target.flags & ts.SymbolFlags.Type)
        ? checker.getTypeOfSymbol(target).getSymbol()
        : target;
    return { node, relation, symbol: held?.declarations?.length ? held : undefined };
  };
  const declarations = (symbol.declarations ?? []).map((node) => givenValue(node) ?? node);
  const written = declarations.flatMap((node) => {
    if (ts.isTypeAliasDeclaration(node)) {
      const parts: readonly ts.TypeNode[] = ts.isIntersectionTypeNode(node.type) ? node.type.types : [node.type];
      return parts.filter(ts.isTypeReferenceNode).map((part) => toAncestor(part, part.typeName, "parts"));
    }
    const clauses = ts.isClassLike(node) || ts.isInterfaceDeclaration(node) ? (node.heritageClauses ?? []) : [];
    return clauses.flatMap(({ token, types }) =>
      types.map((each) =>
        toAncestor(each, each.expression, token === ts.SyntaxKind.ExtendsKeyword ? "extends" : "implements"),
      ),
    );
  });
  const file = symbol.valueDeclaration?.getSourceFile();
  return [
    ...written,
    ...(file && isJavaScript(file) ? prototypeBases(symbol, file) : []).map((node) =>
      toAncestor(node, node, "extends"),
    ),
  ];
}

/** Everything that a symbol builds on, nearest first. */
export function ancestorsOf(checker: ts.TypeChecker, symbol: ts.Symbol): Ancestor[] {
  const all = basesOf(checker, symbol).map((each): Ancestor => ({ ...each, direct: true }));
  const seen = new Set([symbol]);
  for (const { symbol: base, relation } of all) {
    if (!base || seen.has(base)) continue;
    seen.add(base);
    all.push(
      ...basesOf(checker, base).map((each) => ({
        ...each,
        direct: false,
        relation: relation === "extends" ? each.relation : relation,
      })),
    );
  }
  return all;
}

const bareName = (type: string): string => type.replace(/<.*/s, "").split(".").at(-1)?.trim() ?? "";
const argumentsOf = (type: string): string => respaced(/<.*/s.exec(type)?.[0] ?? "");

/** Whether a type of that name is declared anywhere in the program, and the symbol fits it without saying so. */
function fitsUnsaid({ program, checker }: Compilation, symbol: ts.Symbol, name: string): boolean {
  const key = ts.escapeLeadingUnderscores(name);
  return program.getSourceFiles().some((file) => {
    const local = localsOf(file).get(key);
    const other = local && aliased(checker, checker.getExportSymbolOfSymbol(local));
    if (!other || !(other.flags & ts.SymbolFlags.Type)) return false;
    const own =
      symbol.flags & ts.SymbolFlags.Type ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);
    const wanted = checker.getDeclaredTypeOfSymbol(other).getProperties();
    return (
      wanted.every((each) => own.getProperty(each.name) || each.flags & ts.SymbolFlags.Optional) &&
      wanted.some((each) => own.getProperty(each.name))
    );
  });
}

/** A helper of any name may set up inheritance, as in `extend(Child, Parent)`. */
function isLinkedByCall({ name, valueDeclaration }: ts.Symbol, base: string): boolean {
  const file = valueDeclaration?.getSourceFile();
  const [heir, parent] = [name, base].map(escapeRegExp);
  const call = new RegExp(`^[\\w$.]+\\(${heir}(\\.prototype)?, *([\\w$]+\\.)*${parent}\\b`, "m");
  return file !== undefined && isJavaScript(file) && call.test(file.text);
}

export function relates(
  compilation: Compilation,
  symbol: ts.Symbol,
  evidence: string,
  claim: { relation: "extends" | "implements"; name: string; directly: boolean },
): Answer {
  const ancestors = ancestorsOf(compilation.checker, symbol).filter(({ direct }) => direct || !claim.directly);
  const name = bareName(claim.name);
  const named = ancestors.filter(({ node, symbol: base }) => bareName(node.getText()) === name || base?.name === name);
  const found = named.find(({ relation }) => relation === claim.relation);
  const lineage = ancestors
    .map(({ node }) => node.getText().slice(0, 60))
    .slice(0, 6)
    .join(", ");
  const shown = `${evidence}; it builds on ${lineage || "nothing"}`;
  if (found) {
    const sameArguments = [argumentsOf(found.node.getText()), ""].includes(argumentsOf(claim.name));
    return sameArguments
      ? yes(found.direct ? evidence : shown)
      : unsure(`${shown}; the type arguments are written otherwise`);
  }
  const isTyped =
    symbol.flags &
    (ts.SymbolFlags.Class | ts.SymbolFlags.Interface | ts.SymbolFlags.TypeAlias | ts.SymbolFlags.Function);
  const doubt = [
    named.some(({ relation }) => relation !== "implements") && `${name} is among them, in another relation`,
    ancestors.some(({ node }) => new RegExp(`[<(].*\\b${escapeRegExp(name)}\\b`, "s").test(node.getText())) &&
      `one of them is made from ${name}`,
    !claim.directly &&
      ancestors.some((each) => !each.symbol && each.relation !== "implements") &&
      "the compiler cannot resolve one of them",
    !isTyped && ancestors.length === 0 && "it is a value, and its type's bases are not followed",
    isLinkedByCall(symbol, name) && `a call in its file is given both, and may make it inherit from ${name}`,
    name === "Object" && "everything is an Object",
    claim.relation === "implements" &&
      fitsUnsaid(compilation, symbol, name) &&
      `it does not say so, but has the members of ${name}`,
    claim.relation === "implements" &&
      symbol.declarations?.some((node) => isJavaScript(node.getSourceFile())) &&
      "JavaScript does not say what it implements",
  ].find(Boolean);
  return doubt ? unsure(`${shown}; ${doubt}`) : no(shown);
}
