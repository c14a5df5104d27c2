// Members that JavaScript adds by assignment, which the compiler follows only in part.

import { isJavaScript, ts, walk } from "./compiler.js";
import { ANY, admits, namesOfKey } from "./computed-names.js";
import type { Compilation } from "./program.js";
import { referencesTo } from "./references.js";
import { assignedValue, assignmentOf, givenValue, unwrapped } from "./values.js";
import { isTopLevel, topStatementsOf } from "./wrappers.js";

export interface Write {
  /** The object that is written to, without `.prototype`. */
  owner: string;
  /** Nothing when the name is computed. */
  name: string | undefined;
  node: ts.Node;
  /** What is given, if that is plain. */
  value?: ts.Node;
  /** The computed name may be made of parts, or come from a caller. */
  unbounded?: boolean;
  /** The name is an argument of the function that makes the write, so someone must spell it out. */
  registered?: boolean;
  /** What the computed name may be, where the code shows a part of it. */
  names?: string[];
  /** The call may do something else than define the member. */
  guessed?: boolean;
}

const ownerText = (node: ts.Node): string => node.getText().replace(/\.prototype$/, "");
const DEFINES = /^(Object|Reflect)\.defineProperty$/;
const COPIES = /(^|\.)(assign|defineProperties|extend|merge|mixin|Proxy|\w*[mM]ixin\w*)$/;

export function isSymbolKey(checker: ts.TypeChecker, key: ts.Expression): boolean {
  const type = checker.getTypeAtLocation(key);
  return (
    (type.flags & ts.TypeFlags.ESSymbolLike) !== 0 ||
    /^(Symbol\b|k[A-Z]\w*$)|(Sym(bol)?|inspect\.custom)$/.test(key.getText())
  );
}

/** Whether an expression uses a parameter of a function that others call by name. */
function isFromCaller(checker: ts.TypeChecker, expression: ts.Node): boolean {
  let found = false;
  walk(expression, (node) => {
    const declaration = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node)?.valueDeclaration : undefined;
    found ||=
      declaration !== undefined && ts.isParameter(declaration) && !ts.isCallExpression(declaration.parent.parent);
  });
  return found;
}

/** Whether a write is made for each name of its loop. */
function isUnconditional(node: ts.Node): boolean {
  const statement =
    ts.findAncestor(
      node,
      (each) => isTopLevel(each.parent) || ts.isConstructorDeclaration(each.parent.parent ?? each),
    ) ?? node;
  return !/\b(if|switch|try|break|continue|return|while)\b|&&|\|\||\?/.test(
    statement.getSourceFile().text.slice(statement.getStart(), node.getStart()),
  );
}

/** What can be told of a computed key: each name that it has, its fixed parts, or that it may be anything. */
function computed(checker: ts.TypeChecker, key: ts.Expression): Omit<Write, "owner" | "node">[] {
  const names = namesOfKey(checker, key);
  if (!names.join().includes(ANY)) return names.map((name) => ({ name, guessed: !isUnconditional(key.parent) }));
  if (names.every((name) => name.replaceAll(ANY, ""))) return [{ name: undefined, unbounded: true, names }];
  const declaration = checker.getSymbolAtLocation(key)?.valueDeclaration;
  const value = (declaration && givenValue(declaration)) ?? key;
  const loop =
    declaration &&
    ts.findAncestor(
      declaration,
      (node) => ts.isForInStatement(node) || ts.isForOfStatement(node) || ts.isCallExpression(node),
    );
  const source = loop && "expression" in loop ? loop.expression : value;
  const unbounded =
    /[+`(]/.test(value.getText()) ||
    /\.map\(/.test(source.getText()) ||
    [value, source].some((each) => isFromCaller(checker, each));
  const registered =
    value === key &&
    declaration !== undefined &&
    ts.isParameter(declaration) &&
    !ts.isParenthesizedExpression(declaration.parent.parent) &&
    isFromCaller(checker, key);
  return [{ name: undefined, unbounded, registered }];
}

/** Whether a write may be to the member of that name. */
export const mayWrite = (write: Write, name: string): boolean =>
  write.name === undefined ? !write.names || admits(write.names, name) : write.name === name;

/** A name of several words that stands in none of the program's files cannot come out of its lists and objects. */
export const isUnheardOf = ({ program }: Compilation, name: string): boolean =>
  /[a-z][A-Z_]/.test(name) &&
  !program.getSourceFiles().some((file) => !program.isSourceFileDefaultLibrary(file) && file.text.includes(name));

/** Whether a file may put a name together for an export. */
export const makesUpNames = (checker: ts.TypeChecker, file: ts.SourceFile, name: string): boolean =>
  writesIn(checker, file).some(
    (each) => each.name === name || (each.unbounded && each.owner.endsWith("exports") && mayWrite(each, name)),
  );

/** The members that copying from `from` brings. */
function copied(checker: ts.TypeChecker, owner: string, from: ts.Expression): Write[] {
  const literal = unwrapped(from);
  if (!ts.isObjectLiteralExpression(literal))
    return /^(true|false)$/.test(from.getText())
      ? []
      : [{ owner, name: undefined, node: from, unbounded: isFromCaller(checker, from) }];
  return literal.properties.flatMap((node): Write[] => {
    if (!node.name) return [{ owner, name: undefined, node }];
    if (!ts.isComputedPropertyName(node.name))
      return [{ owner, name: node.name.text, node, value: givenValue(node) ?? node }];
    return isSymbolKey(checker, node.name.expression) ? [] : [{ owner, name: undefined, node }];
  });
}

function writesAt(checker: ts.TypeChecker, node: ts.Node): Write[] {
  const assignment = assignmentOf(node);
  if (assignment) {
    const { left, right } = assignment;
    const value = assignedValue(right);
    if (ts.isPropertyAccessExpression(left)) {
      const isPrototype = left.name.text === "prototype";
      if (isPrototype) return ts.isObjectLiteralExpression(value) ? copied(checker, ownerText(left), value) : [];
      return [{ owner: ownerText(left.expression), name: left.name.text, node, value }];
    }
    if (!ts.isElementAccessExpression(left) || isSymbolKey(checker, left.argumentExpression)) return [];
    const key = left.argumentExpression;
    const named = ts.isStringLiteralLike(key) ? [{ name: key.text }] : computed(checker, key);
    return named.map((each) => ({ owner: ownerText(left.expression), node, value, ...each }));
  }
  if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return [];
  const [target, key, given] = node.arguments ?? [];
  if (!target || !key) return [];
  const [callee, owner] = [node.expression.getText(), ownerText(target)];
  if (COPIES.test(callee)) return (node.arguments ?? []).slice(1).flatMap((from) => copied(checker, owner, from));
  const defines = DEFINES.test(callee);
  if (ts.isStringLiteralLike(key))
    return [{ owner, name: key.text, node, value: given, guessed: !defines && !/^define/.test(callee) }];
  return defines && !isSymbolKey(checker, key) ? computed(checker, key).map((each) => ({ owner, node, ...each })) : [];
}

const known = new WeakMap<ts.SourceFile, Write[]>();

export function writesIn(checker: ts.TypeChecker, file: ts.SourceFile): Write[] {
  const writes = known.get(file) ?? [];
  if (!known.has(file)) walk(file, (node) => void writes.push(...writesAt(checker, node)));
  known.set(file, writes);
  return writes;
}

/** What a declaration is called in its file: `app`, `exports` and `module.exports` for `var app = exports = module.exports = {}`. */
function namesOf(node: ts.Declaration): string[] {
  const name = ts.getNameOfDeclaration(node)?.getText();
  const chain =
    ts.isVariableDeclaration(node) && node.initializer
      ? node.initializer.getText().match(/^([\w$.]+\s*=\s*)+/)?.[0]
      : undefined;
  const prototypes = topStatementsOf(node.getSourceFile()).flatMap((each) =>
    ts.isVariableStatement(each) ? each.declarationList.declarations : [],
  );
  const aliases = prototypes.filter(
    ({ initializer }) =>
      initializer && ts.isPropertyAccessExpression(initializer) && initializer.getText() === `${name}.prototype`,
  );
  return [name ?? [], chain?.split("=").map((each) => each.trim()) ?? [], aliases.map((each) => each.name.getText())]
    .flat()
    .filter(Boolean);
}

/** The writes that a function of the same file makes to its parameter, where it is given one of these. */
function writesByHelpers(checker: ts.TypeChecker, file: ts.SourceFile, names: string[]): Write[] {
  return writesIn(checker, file).flatMap((write) => {
    const helper = ts.findAncestor(write.node, ts.isFunctionDeclaration);
    const at = helper?.parameters.findIndex(({ name }) => name.getText() === write.owner) ?? -1;
    if (!helper?.name || at < 0) return [];
    const isGiven = referencesTo(checker, helper.name, file).some(({ parent }) => {
      const given = ts.isCallExpression(parent) ? parent.arguments : [];
      // `define(target, "name")` counts as a write of that name already.
      const isSpelt = write.registered && at === 0 && given[1] && ts.isStringLiteralLike(given[1]);
      return given[at] && names.includes(ownerText(given[at])) && !isSpelt;
    });
    return isGiven ? [{ ...write, guessed: true }] : [];
  });
}

/** The writes to a symbol of a JavaScript file: by its name, and through `this` in its own code and in its methods. */
export function writesTo(checker: ts.TypeChecker, declarations: readonly ts.Declaration[]): Write[] {
  return declarations
    .filter((node) => isJavaScript(node.getSourceFile()))
    .flatMap((declaration) => {
      const all = writesIn(checker, declaration.getSourceFile());
      const names = namesOf(declaration);
      const direct = all.filter(({ owner }) => names.includes(owner));
      // Within a method, `this` is the method's owner.
      const isMember =
        ts.isClassElement(declaration) ||
        ts.isObjectLiteralElement(declaration) ||
        ts.isPropertyAccessExpression(declaration) ||
        ts.isBinaryExpression(declaration);
      const bodies = isMember ? [] : [declaration, ...direct.map(({ node }) => node)];
      const inside = ({ node }: Write): boolean => bodies.some((body) => node.pos >= body.pos && node.end <= body.end);
      return [
        ...direct,
        ...writesByHelpers(checker, declaration.getSourceFile(), names),
        ...all.filter((each) => /^(this|self|_?this\d*|that)$/.test(each.owner) && inside(each)),
      ];
    });
}

/** Why JavaScript may give one of these a member that neither the compiler nor `writesTo` shows. */
export function scriptDoubt(
  compilation: Compilation,
  declarations: readonly ts.Declaration[],
  name: string,
): string | undefined {
  const { checker } = compilation;
  const scripts = declarations.filter((node) => isJavaScript(node.getSourceFile()));
  if (scripts.length === 0) return undefined;
  const writes = writesTo(checker, scripts).filter((each) => mayWrite(each, name));
  if (writes.some((each) => each.unbounded) || (writes.length && !isUnheardOf(compilation, name))) {
    return "this JavaScript adds members under names that are computed when it runs";
  }
  const files = new Set(scripts.map((node) => node.getSourceFile()));
  const isOthers = ({ owner, node }: Write): boolean => {
    const around = owner === "this" ? ts.findAncestor(node, ts.isClassLike) : undefined;
    return around ? !scripts.includes(around) : /^[A-Z]/.test(owner) && !scripts.flatMap(namesOf).includes(owner);
  };
  // A chain such as `delegate(proto, "request").method("get")` defines members too.
  const isDelegated = (file: ts.SourceFile): boolean =>
    topStatementsOf(file).some(
      (node) =>
        ts.isExpressionStatement(node) &&
        ts.isCallExpression(node.expression) &&
        [`'${name}'`, `"${name}"`].some((quoted) => node.getText().includes(`(${quoted})`)),
    );
  const isWritten = (file: ts.SourceFile): boolean =>
    writesIn(checker, file).some((each) => each.name === name && !isOthers(each)) || isDelegated(file);
  if ([...files].some(isWritten)) return `this JavaScript gives a member "${name}" to something, which may be this`;
  const known = declarations.flatMap(namesOf);
  const borrows = scripts.some((node) =>
    [...node.getText().matchAll(/^\s*(?:\w+\.)?([A-Z]\w*)\.(?:call|apply)\(this\b/gm)].some(
      ([, other = ""]) => !known.includes(other),
    ),
  );
  return borrows && !isUnheardOf(compilation, name) ? "it runs another constructor on itself" : undefined;
}
