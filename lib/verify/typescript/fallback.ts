// What one piece of code puts in the place of a value that is left out.
import type { Truth } from "../answer.js";
import { allOf, anyOf } from "../answer.js";
import { ts, walk } from "./compiler.js";
import { operatorOf, wrapped } from "./references.js";
import { assignmentOf, unwrapped } from "./values.js";

/** Whether an expression is the value in question. */
export type IsRead = (node: ts.Node) => boolean;

export interface Replacement {
  value: ts.Expression;
  /** The operands of a chain between the read and the value. */
  after: ts.Expression[];
}

const not = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);

function equalsWhenAbsent(side: ts.Expression, other: string, strict: boolean, isRead: IsRead): Truth {
  if (ts.isTypeOfExpression(side) && isRead(unwrapped(side.expression)))
    return /^["']/.test(other) ? other.slice(1, -1) === "undefined" : undefined;
  if (!isRead(side)) return undefined;
  if (/^(undefined|void 0)$/.test(other)) return true;
  return other === "null" ? !strict : /^(true$|false$|["'\d])/.test(other) ? false : undefined;
}

/** What a condition comes to when the value is left out. */
function whenAbsent(condition: ts.Expression, isRead: IsRead): Truth {
  const node = unwrapped(condition);
  if (isRead(node)) return false;
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken)
    return not(whenAbsent(node.operand, isRead));
  if (ts.isCallExpression(node)) {
    const isTypeTest = /^(Array\.isArray|Number\.is(Finite|(Safe)?Integer))$/.test(node.expression.getText());
    return isTypeTest && node.arguments.some(isRead) ? false : undefined;
  }
  if (!ts.isBinaryExpression(node)) return undefined;
  const [operator, left, right] = [operatorOf(node), unwrapped(node.left), unwrapped(node.right)];
  if (operator === "&&" || operator === "||")
    return (operator === "&&" ? allOf : anyOf)([whenAbsent(left, isRead), whenAbsent(right, isRead)]);
  if (/^([<>]=?|instanceof)$/.test(operator)) return isRead(left) ? false : undefined;
  if (!/^[=!]==?$/.test(operator)) return undefined;
  const strict = operator.length === 3;
  const equal =
    equalsWhenAbsent(left, right.getText(), strict, isRead) ?? equalsWhenAbsent(right, left.getText(), strict, isRead);
  return operator.startsWith("!") ? not(equal) : equal;
}

/** The name under which an expression's value is kept. */
export function keptAs(node: ts.Node): string | undefined {
  const { parent } = wrapped(node);
  const assignment = assignmentOf(parent);
  const name = ts.hasOnlyExpressionInitializer(parent) ? parent.name : assignment?.left;
  return name?.getText().replace(/.*\./s, "");
}

function mentions(node: ts.Node, isRead: IsRead): boolean {
  let found = false;
  walk(node, (each) => {
    found ||= isRead(each);
  });
  return found;
}

/** The value itself, or a conversion such as `!!x` and `parseInt(x, 10)`. */
function passesOn(wrapper: ts.Expression, isRead: IsRead): boolean {
  const node = unwrapped(wrapper);
  if (ts.isPrefixUnaryExpression(node)) return /^(!!|\+)/.test(node.getText()) && mentions(node, isRead);
  const [first, second] = ts.isCallExpression(node) ? node.arguments : [];
  if (first) return isRead(unwrapped(first)) && (!second || second.getText() === "10");
  return isRead(node) || (ts.isBinaryExpression(node) && operatorOf(node) === "&&" && isRead(unwrapped(node.right)));
}

const isChain = (node: ts.Node): node is ts.BinaryExpression & { chain: true } =>
  /^(\|\||\?\?)$/.test(operatorOf(node));

function operandsOf(wrapper: ts.Expression): ts.Expression[] {
  const node = unwrapped(wrapper);
  return isChain(node) ? [node.left, node.right].flatMap(operandsOf) : [node];
}

function inChain(node: ts.BinaryExpression, isRead: IsRead): Replacement | undefined {
  const { parent } = wrapped(node);
  const isKept =
    keptAs(node) !== undefined ||
    ts.isCallExpression(parent) ||
    (ts.isReturnStatement(parent) && operatorOf(node) === "??");
  const operands = operandsOf(node);
  // `isValid(x) || fail()` is no default, but `Number(x) || 5` is.
  const at = operands.findIndex(
    (each) =>
      passesOn(each, isRead) &&
      (!ts.isCallExpression(each) || /^(Number|(Number\.)?parse(Int|Float))$/.test(each.expression.getText())) &&
      !ts.isPrefixUnaryExpression(each),
  );
  const after = at < 0 || !isKept ? [] : operands.slice(at + 1);
  const value = after.pop();
  return value && { value, after };
}

function inBranch(node: ts.Node, isRead: IsRead): ts.Expression | undefined {
  if (ts.isConditionalExpression(node)) {
    const absent = whenAbsent(node.condition, isRead);
    const [given, otherwise] = absent ? [node.whenFalse, node.whenTrue] : [node.whenTrue, node.whenFalse];
    return absent !== undefined && passesOn(given, isRead) ? otherwise : undefined;
  }
  if (ts.isBinaryExpression(node))
    return /^(\|\||\?\?)=$/.test(operatorOf(node)) && isRead(node.left) ? node.right : undefined;
  const absent = ts.isIfStatement(node) ? whenAbsent(node.expression, isRead) : undefined;
  const taken = ts.isIfStatement(node) && absent !== undefined && (absent ? node.thenStatement : node.elseStatement);
  const statements = !taken ? [] : ts.isBlock(taken) ? taken.statements : [taken];
  return statements
    .map((each) => (ts.isExpressionStatement(each) ? assignmentOf(each.expression) : undefined))
    .find((each) => each && isRead(each.left))?.right;
}

export function replacementIn(node: ts.Node, isRead: IsRead): Replacement | undefined {
  if (isChain(node)) return inChain(node, isRead);
  const value = inBranch(node, isRead);
  return value && !mentions(value, isRead) ? { value, after: [] } : undefined;
}
