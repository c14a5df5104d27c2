// Follows a parameter through its function: `opts = options || {}`, `{ a, ...rest } = opts`, `{ ...defaults, ...opts }`.
import { ts, walk } from "./compiler.js";
import { mergedBy } from "./object-literal.js";
import { operatorOf, referencesTo, wrapped } from "./references.js";
import { assignmentOf, unwrapped } from "./values.js";

export interface Flow {
  /** By field: the expressions and destructured elements that take it. */
  reads: Map<string, ts.Node[]>;
  /** For each merge, the objects or properties that the parameter is laid over. */
  underlays: (readonly ts.Node[])[];
  /** What is merged in after it, and so may overrule it. */
  overlays: ts.Node[];
  /** Other code gets the object, and may read more fields. */
  escapes: boolean;
  /** A call that is not followed may fill in fields. */
  opaque: boolean;
}

export const bodyOf = ({ parent }: ts.ParameterDeclaration): ts.Node | undefined =>
  "body" in parent ? parent.body : undefined;

/** Whether an expression's value only decides something, and goes nowhere. */
function isTested(node: ts.Node): boolean {
  const { parent } = node;
  return (
    /^([=!]==?|instanceof|&&)$/.test(operatorOf(parent)) ||
    ts.isPrefixUnaryExpression(parent) ||
    ts.isTypeOfExpression(parent) ||
    ts.isIfStatement(parent) ||
    ts.isConditionalExpression(parent) ||
    ts.isExpressionStatement(parent)
  );
}

/** `opts` of `for (key in options) opts[key] = options[key]`. */
function copiedInto({ statement, expression }: ts.ForInStatement): ts.Expression | undefined {
  let target: ts.Expression | undefined;
  walk(statement, (node) => {
    const { left, right } = assignmentOf(node) ?? {};
    if (!left || !ts.isElementAccessExpression(left)) return;
    if (right?.getText() === `${expression.getText()}[${left.argumentExpression.getText()}]`) target = left.expression;
  });
  return target;
}

export function flowOf(checker: ts.TypeChecker, parameter: ts.ParameterDeclaration): Flow {
  const body = bodyOf(parameter);
  const flow: Flow = { reads: new Map(), underlays: [], overlays: [], escapes: !body, opaque: false };
  const seen = new Set<ts.Node>();
  const assigned: ts.Expression[] = [];
  const read = (name: string, node: ts.Node): void =>
    void flow.reads.set(name, [...(flow.reads.get(name) ?? []), node]);

  function bind(target: ts.Node): void {
    if (ts.isObjectBindingPattern(target)) {
      for (const each of target.elements) {
        const key = each.propertyName ?? each.name;
        if (each.dotDotDotToken) bind(each.name);
        else if (ts.isIdentifier(key) || ts.isStringLiteral(key)) read(key.text, each);
        else flow.escapes = true;
      }
    } else if (ts.isIdentifier(target)) {
      const declaration = checker.getSymbolAtLocation(target)?.valueDeclaration;
      flow.escapes ||= !ts.findAncestor(declaration, (each) => each === parameter.parent);
      for (const each of referencesTo(checker, target, body ?? target)) follow(each);
    } else {
      keepIn(target.getText());
    }
  }

  /** A member such as `this.options` holds it. */
  function keepIn(member: string): void {
    flow.escapes = true;
    if (body)
      walk(body, (each) => void (ts.isPropertyAccessExpression(each) && each.getText() === member && follow(each)));
  }

  function follow(inner: ts.Node): void {
    const node = wrapped(inner);
    if (seen.has(node)) return;
    seen.add(node);
    const { parent } = node;
    const operator = operatorOf(parent);
    const merged = mergedBy(parent);
    if (ts.isPropertyAccessExpression(parent)) {
      if (assignmentOf(parent.parent)?.left !== parent || inner.getText() === parameter.name.getText())
        read(parent.name.text, parent);
      flow.escapes ||= parent.name.text === "hasOwnProperty";
    } else if (ts.isElementAccessExpression(parent) && ts.isStringLiteralLike(parent.argumentExpression)) {
      read(parent.argumentExpression.text, parent);
    } else if (ts.isVariableDeclaration(parent)) {
      bind(parent.name);
    } else if (ts.isBinaryExpression(parent) && /^(\|\||\?\?)?=$/.test(operator)) {
      if (parent.left === node) assigned.push(parent.right);
      else bind(parent.left);
      follow(parent);
    } else if (ts.isBinaryExpression(parent) && /^(\|\||\?\?)$/.test(operator)) {
      if (parent.left === node) flow.underlays.push([parent.right]);
      follow(parent);
    } else if (
      (ts.isBinaryExpression(parent) && operator === "&&" && parent.right === node) ||
      (ts.isConditionalExpression(parent) && parent.condition !== node)
    ) {
      follow(parent);
    } else if (ts.isSpreadAssignment(parent)) {
      const { properties } = parent.parent;
      flow.underlays.push(properties.slice(0, properties.indexOf(parent)));
      flow.overlays.push(...properties.slice(properties.indexOf(parent) + 1));
      follow(parent.parent);
    } else if (merged) {
      const under = merged.slice(0, merged.indexOf(node as ts.Expression));
      const into = under[0] && unwrapped(under[0]);
      flow.overlays.push(...merged.slice(under.length + 1));
      flow.underlays.push(under);
      if (into && !ts.isObjectLiteralExpression(into)) bind(into);
      follow(parent);
    } else if (ts.isForInStatement(parent)) {
      const into = copiedInto(parent);
      flow.escapes = true;
      if (into) flow.underlays.push([into]);
    } else {
      flow.escapes ||= !isTested(node);
      flow.opaque ||= ts.isCallExpression(parent) && /default|normali[sz]e|mixin/i.test(parent.expression.getText());
    }
  }

  bind(parameter.name);
  if (ts.getModifiers(parameter)?.length) keepIn(`this.${parameter.name.getText()}`);
  if (parameter.initializer) flow.underlays.push([parameter.initializer]);
  flow.escapes ||= /\barguments\b/.test(body?.getText() ?? "");
  // A call in a branch, as in `if (typeof options === "string") options = parse(options)`, is for one form of the argument.
  flow.opaque ||= assigned
    .map(unwrapped)
    .some(
      (each) => ts.isCallExpression(each) && !mergedBy(each) && ts.findAncestor(each, ts.isStatement)?.parent === body,
    );
  flow.overlays = flow.overlays.filter((each) => !seen.has(ts.isSpreadAssignment(each) ? each.expression : each));
  return flow;
}
