// What an object that the code spells out holds under a key.
import { ts } from "./compiler.js";
import { operatorOf } from "./references.js";
import { aliased } from "./unresolved.js";
import { givenValue, isReassigned, unwrapped } from "./values.js";

export type Entry = ts.Expression | "none" | "unknown";

/** The objects that a call such as `Object.assign(a, b)` or `merge(a, b)` puts together. */
export const mergedBy = (node: ts.Node): readonly ts.Expression[] | undefined =>
  ts.isCallExpression(node) &&
  /^Object\.(create|freeze)$|(^|\.)(assign|objectAssign|e?xtend|(deep)?[mM]erge(Objects|Options|Deep)?)$/.test(
    node.expression.getText(),
  )
    ? node.arguments
    : undefined;

/** The expression that a name is declared with, if it keeps it. */
export function definitionOf(checker: ts.TypeChecker, node: ts.Node): ts.Expression | undefined {
  const named = ts.isIdentifier(node) || ts.isPropertyAccessExpression(node);
  const found = named ? checker.getSymbolAtLocation(node) : undefined;
  const symbol = found && aliased(checker, found);
  const declaration = symbol?.valueDeclaration;
  if (
    !declaration ||
    ts.isParameter(declaration) ||
    ts.isBindingElement(declaration) ||
    isReassigned(checker, symbol) ||
    (symbol.flags & ts.SymbolFlags.Property && symbol.declarations?.length !== 1)
  )
    return undefined;
  return ts.isObjectLiteralExpression(declaration) ? declaration : givenValue(declaration);
}

/** The last of several objects that has the key decides. */
export const entryAmong = (checker: ts.TypeChecker, parts: readonly ts.Node[], key: string, depth = 0): Entry =>
  parts.map((part) => entryOf(checker, part, key, depth + 1)).findLast((entry) => entry !== "none") ?? "none";

/** `part` is an object, or one property of an object literal. */
export function entryOf(checker: ts.TypeChecker, part: ts.Node, key: string, depth = 0): Entry {
  if (depth > 8) return "unknown";
  if (ts.isSpreadAssignment(part)) return entryOf(checker, part.expression, key, depth);
  if (ts.isObjectLiteralElement(part)) {
    if (!part.name || ts.isComputedPropertyName(part.name)) return "unknown";
    return part.name.text === key ? (givenValue(part) ?? "unknown") : "none";
  }
  const node = unwrapped(part as ts.Expression);
  if (/^(null|undefined|true|false)$/.test(node.getText())) return "none";
  if (ts.isObjectLiteralExpression(node)) return entryAmong(checker, node.properties, key, depth);
  const parts = mergedBy(node);
  if (parts && /^[\w.]*[aA]ssign\(/.test(node.getText())) return entryAmong(checker, parts, key, depth);
  if (parts) {
    // Which side wins is up to the function that merges.
    const [only = "none", another] = parts
      .map((each) => entryOf(checker, each, key, depth + 1))
      .filter((entry) => entry !== "none");
    return another ? "unknown" : only;
  }
  const definition = definitionOf(checker, node);
  const isChanged = (file: ts.SourceFile): boolean => file.text.includes(`${node.getText()}.${key} = `);
  if (!definition || operatorOf(definition) || [node, definition].some((each) => isChanged(each.getSourceFile())))
    return "unknown";
  return entryOf(checker, definition, key, depth + 1);
}
