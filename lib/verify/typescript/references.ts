import { ts, walk } from "./compiler.js";

/** The variable, parameter or function that an identifier means where it stands. */
export const variableOf = (checker: ts.TypeChecker, node: ts.Identifier): ts.Symbol | undefined =>
  checker.resolveName(node.text, node, ts.SymbolFlags.Value | ts.SymbolFlags.Alias, false);

function isReference(node: ts.Identifier): boolean {
  const parent: ts.Node & { name?: ts.Node; propertyName?: ts.Node } = node.parent;
  return ts.isShorthandPropertyAssignment(parent) || (parent.name !== node && parent.propertyName !== node);
}

/** Where the code in `scope` reads or assigns the variable that `name` means. */
export function referencesTo(checker: ts.TypeChecker, name: ts.Identifier, scope: ts.Node): ts.Identifier[] {
  const variable = variableOf(checker, name);
  const found: ts.Identifier[] = [];
  walk(scope, (node) => {
    if (ts.isIdentifier(node) && node.text === name.text && isReference(node) && variableOf(checker, node) === variable)
      found.push(node);
    return !ts.isTypeNode(node) || ts.isExpressionWithTypeArguments(node);
  });
  return found;
}

/** An expression with the parentheses and assertions around it. */
export function wrapped(node: ts.Node): ts.Node {
  const { parent } = node;
  const wraps =
    ts.isParenthesizedExpression(parent) ||
    ts.isNonNullExpression(parent) ||
    ts.isAssertionExpression(parent) ||
    ts.isSatisfiesExpression(parent);
  return wraps ? wrapped(parent) : node;
}

/** The operator of a binary expression, as it is written. */
export const operatorOf = (node: ts.Node): string =>
  ts.isBinaryExpression(node) ? (ts.tokenToString(node.operatorToken.kind) ?? "") : "";

/** Whether a reference changes its variable: `a = 1`, `a += 1`, `a++`, `[a] = pair`. */
export function isWrittenTo(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isPrefixUnaryExpression(parent) || ts.isPostfixUnaryExpression(parent))
    return [ts.SyntaxKind.PlusPlusToken, ts.SyntaxKind.MinusMinusToken].includes(parent.operator);
  if (ts.isArrayLiteralExpression(parent) || ts.isObjectLiteralExpression(parent) || ts.isObjectLiteralElement(parent))
    return isWrittenTo(parent);
  return ts.isBinaryExpression(parent) && parent.left === node && /^([^=!<>]*|<<|>>>?)=$/.test(operatorOf(parent));
}
