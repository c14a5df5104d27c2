// The names that a computed key such as `table[name]` can have, where the code spells them out.
import { escapeRegExp } from "../../input/template.js";
import { ts } from "./compiler.js";
import { definitionOf } from "./object-literal.js";
import { isWrittenTo, operatorOf, referencesTo, wrapped } from "./references.js";
import { assignmentOf, unwrapped } from "./values.js";

/** Stands in a name for any text. */
export const ANY = "\0";
const MOST_NAMES = 500;

export const admits = (names: string[], name: string): boolean =>
  names.some((each) => new RegExp(`^${each.split(ANY).map(escapeRegExp).join(".*")}$`).test(name));

/** Whether a list or an object is only ever read in its file: looped over, indexed, or exported. */
function staysAsWritten(checker: ts.TypeChecker, name: ts.Identifier): boolean {
  return referencesTo(checker, name, name.getSourceFile()).every((use) => {
    const { parent } = wrapped(use);
    if (ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent))
      return assignmentOf(parent.parent)?.left !== parent && !/\.(push|unshift|splice|add)$/.test(parent.getText());
    if (ts.isCallExpression(parent)) return /^Object\.(keys|entries|values|freeze)$/.test(parent.expression.getText());
    return (
      ts.isForInStatement(parent) ||
      ts.isForOfStatement(parent) ||
      ts.isSpreadElement(parent) ||
      ts.isShorthandPropertyAssignment(parent) ||
      /^(module\.)?exports\b/.test(assignmentOf(parent)?.left.getText() ?? "")
    );
  });
}

/** What a method of the same class returns, if that is all it does. */
function returnedBy({ expression }: ts.CallExpression): ts.Expression | undefined {
  const name = /^this\.(?:constructor\.)?(\w+)$/.exec(expression.getText())?.[1];
  const methods = ts.findAncestor(expression, ts.isClassLike)?.members.filter(ts.isMethodDeclaration);
  const [first] = methods?.find((each) => each.name.getText() === name)?.body?.statements ?? [];
  return first && ts.isReturnStatement(first) ? first.expression : undefined;
}

/** The literal behind a name. */
function literalOf(checker: ts.TypeChecker, wrapper: ts.Expression, depth = 0): ts.Expression {
  const node = unwrapped(wrapper);
  const isFrozen = ts.isCallExpression(node) && node.expression.getText() === "Object.freeze";
  const next = ts.isCallExpression(node)
    ? isFrozen
      ? node.arguments[0]
      : returnedBy(node)
    : ts.isIdentifier(node)
      ? definitionOf(checker, node)
      : undefined;
  const holder = next && wrapped(next).parent;
  const names = [node, holder && ts.isVariableDeclaration(holder) ? holder.name : node].filter(ts.isIdentifier);
  // `module.exports = { … }` may be added to further down.
  const isExtended = holder && assignmentOf(holder) && holder.getSourceFile().text.split(/\bexports\b/).length > 2;
  return next && depth < 4 && !isExtended && names.every((name) => staysAsWritten(checker, name))
    ? literalOf(checker, next, depth + 1)
    : node;
}

function keysOf(checker: ts.TypeChecker, object: ts.Expression): string[] {
  const node = literalOf(checker, object);
  if (!ts.isObjectLiteralExpression(node)) return [ANY];
  return node.properties.map(({ name }) => (!name || ts.isComputedPropertyName(name) ? ANY : name.text));
}

/** The elements of a list; with `firsts`, the first of each pair. */
function elementsOf(checker: ts.TypeChecker, list: ts.Expression, firsts: boolean): string[] {
  const node = literalOf(checker, list);
  if (ts.isArrayLiteralExpression(node) && !firsts)
    return node.elements.map((each) => (ts.isStringLiteralLike(each) ? each.text : ANY));
  const [argument] = ts.isCallExpression(node) ? node.arguments : [];
  if (!argument || !ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return [ANY];
  if (node.expression.getText() === (firsts ? "Object.entries" : "Object.keys")) return keysOf(checker, argument);
  const { expression: text, name } = node.expression;
  return !firsts && name.text === "split" && ts.isStringLiteralLike(text) && ts.isStringLiteralLike(argument)
    ? text.text.split(argument.text)
    : [ANY];
}

/** The values of a loop's variable, or of the first parameter of a function given to `forEach`. */
function loopedOver(checker: ts.TypeChecker, declaration: ts.Node): string[] | undefined {
  const { parent } = declaration;
  const firsts = ts.isArrayBindingPattern(parent) && parent.elements[0] === declaration;
  const variable = firsts ? parent.parent : declaration;
  const loop = variable.parent.parent;
  if (ts.isVariableDeclaration(variable) && ts.isForInStatement(loop)) return keysOf(checker, loop.expression);
  if (ts.isVariableDeclaration(variable) && ts.isForOfStatement(loop))
    return elementsOf(checker, loop.expression, firsts);
  if (!ts.isParameter(variable) || variable.parent.parameters[0] !== variable || !ts.isCallExpression(loop))
    return undefined;
  const callee = loop.expression;
  return ts.isPropertyAccessExpression(callee) && callee.name.text === "forEach"
    ? elementsOf(checker, callee.expression, firsts)
    : undefined;
}

export function namesOfKey(checker: ts.TypeChecker, key: ts.Expression, depth = 0): string[] {
  const node = unwrapped(key);
  const joined = (parts: (ts.Expression | string)[]): string[] =>
    parts
      .map((part) => (typeof part === "string" ? [part] : namesOfKey(checker, part, depth + 1)))
      .reduce((starts, ends) =>
        starts.length * ends.length > MOST_NAMES ? [ANY] : starts.flatMap((start) => ends.map((end) => start + end)),
      );
  if (ts.isStringLiteralLike(node)) return [node.text];
  if (ts.isTemplateExpression(node))
    return joined([node.head.text, ...node.templateSpans.flatMap((span) => [span.expression, span.literal.text])]);
  if (ts.isBinaryExpression(node) && operatorOf(node) === "+") return joined([node.left, node.right]);
  const declaration = ts.isIdentifier(node) && depth < 6 && checker.getSymbolAtLocation(node)?.valueDeclaration;
  if (!declaration) return [ANY];
  const scope = ts.findAncestor(declaration, ts.isFunctionLike) ?? node.getSourceFile();
  if (
    checker.getSymbolAtLocation(node)?.declarations?.length !== 1 ||
    referencesTo(checker, node, scope).some(isWrittenTo)
  )
    return [ANY];
  const value = ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  return loopedOver(checker, declaration) ?? (value ? namesOfKey(checker, value, depth + 1) : [ANY]);
}
