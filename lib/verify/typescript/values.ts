import type { Expression } from "../code/language.js";
import { ts } from "./compiler.js";
import { isWrittenTo, referencesTo } from "./references.js";
import { aliased } from "./unresolved.js";

const { EqualsToken } = ts.SyntaxKind;

export function unwrapped(node: ts.Expression): ts.Expression {
  const wraps = ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node) || ts.isAssertionExpression(node);
  if (wraps || ts.isSatisfiesExpression(node)) return unwrapped(node.expression);
  // Compiled CommonJS calls an import as `(0, module.name)()`.
  return isOperation(node, ts.SyntaxKind.CommaToken) ? unwrapped(node.right) : node;
}

const isOperation = (node: ts.Node, ...kinds: ts.SyntaxKind[]): node is ts.BinaryExpression & { operation: true } =>
  ts.isBinaryExpression(node) && kinds.includes(node.operatorToken.kind);

export const assignmentOf = (node: ts.Node): ts.BinaryExpression | undefined =>
  isOperation(node, EqualsToken) ? node : undefined;

/** `c` of `a = b = c`. */
export function assignedValue(node: ts.Expression): ts.Expression {
  const inner = unwrapped(node);
  return isOperation(inner, EqualsToken) ? assignedValue(inner.right) : inner;
}

/** The expression that a declaration gives to its name. */
export function givenValue(node: ts.Node): ts.Expression | undefined {
  if (ts.isShorthandPropertyAssignment(node)) return node.name;
  if (ts.isExportAssignment(node)) return unwrapped(node.expression);
  if (ts.hasOnlyExpressionInitializer(node)) return node.initializer && assignedValue(node.initializer);
  const assignment = assignmentOf(node) ?? (node.parent && assignmentOf(node.parent));
  return assignment && (assignment === node || assignment.left === node) ? assignedValue(assignment.right) : undefined;
}

export function isReassigned(
  checker: ts.TypeChecker,
  { declarations = [], valueDeclaration: node }: ts.Symbol,
): boolean {
  if (!node || !ts.isVariableDeclaration(node) || ts.getCombinedNodeFlags(node) & ts.NodeFlags.Const) return false;
  if (!ts.isIdentifier(node.name) || declarations.filter(ts.isVariableDeclaration).length > 1) return true;
  return referencesTo(checker, node.name, node.getSourceFile()).some(isWrittenTo);
}

/** The value that a symbol is declared with. */
export function declaredValue(checker: ts.TypeChecker, symbol: ts.Symbol): Expression | undefined {
  const node = symbol.valueDeclaration;
  const constant = node && ts.isEnumMember(node) ? checker.getConstantValue(node) : undefined;
  if (constant !== undefined) return { text: JSON.stringify(constant), resolve: () => undefined };
  const value = node && !ts.isParameter(node) && !ts.isBindingElement(node) ? givenValue(node) : undefined;
  if (value) return expressionOf(checker, value);
  // A declaration file gives a constant's value as its type.
  const type = node && ts.isVariableDeclaration(node) ? node.type : undefined;
  return type && ts.isLiteralTypeNode(type) ? expressionOf(checker, type.literal) : undefined;
}

export function expressionOf(checker: ts.TypeChecker, node: ts.Node): Expression {
  return {
    text: node.getText(),
    resolve(name) {
      const [first = "", ...members] = name.split(".");
      const symbol = members.reduce(
        (owner: ts.Symbol | undefined, member) =>
          owner && checker.getTypeOfSymbol(aliased(checker, owner)).getProperty(member),
        checker.resolveName(first, node, ts.SymbolFlags.Value | ts.SymbolFlags.Alias, false),
      );
      const target = symbol && aliased(checker, checker.getExportSymbolOfSymbol(symbol));
      return target && !isReassigned(checker, target) ? declaredValue(checker, target) : undefined;
    },
  };
}
