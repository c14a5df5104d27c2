// The value that a function gives to a parameter, or to a field of one, that its caller leaves out.
import { escapeRegExp } from "../../input/template.js";
import { agreed } from "../answer.js";
import type { Initializer } from "../code/language.js";
import type { Fallback } from "../code/named-type.js";
import { ts } from "./compiler.js";
import { type IsRead, keptAs, type Replacement, replacementIn } from "./fallback.js";
import { entryAmong } from "./object-literal.js";
import { bodyOf, type Flow } from "./option-flow.js";
import { operatorOf, referencesTo, wrapped } from "./references.js";
import { assignmentOf, expressionOf, unwrapped } from "./values.js";

const isAlike = (a: string | undefined, b: string): boolean =>
  a !== undefined && (a.toLowerCase().includes(b.toLowerCase()) || b.toLowerCase().includes(a.toLowerCase()));

const scopeOf = (node: ts.Node): ts.Node => ts.findAncestor(node, ts.isFunctionLike) ?? node.getSourceFile();

const isWithin =
  (around: ts.Node) =>
  (node: ts.Node): boolean =>
    node.pos >= around.pos && node.end <= around.end;

/** The reads, and the uses of the variables that hold nothing but what was read. */
function usesOf(checker: ts.TypeChecker, reads: ts.Node[]): ts.Node[] {
  return reads.flatMap((read) => {
    const holder = ts.isBindingElement(read) ? read : wrapped(read).parent;
    if (!ts.isBindingElement(holder) && !ts.isVariableDeclaration(holder)) return [read];
    if (holder !== read && ts.isBindingElement(holder)) return [read];
    return ts.isIdentifier(holder.name) ? referencesTo(checker, holder.name, scopeOf(holder)) : [];
  });
}

/** The parameter of a setter that the value is handed to, as in `this.prefix = opts.prefix`. */
function setterOf(checker: ts.TypeChecker, use: ts.Node): ts.ParameterDeclaration | undefined {
  const assignment = assignmentOf(use.parent);
  const target = assignment?.right === use ? checker.getSymbolAtLocation(assignment.left) : undefined;
  return target?.declarations?.find(ts.isSetAccessor)?.parameters[0];
}

/** `typeof id === "string" ? id : "?"` and `size ? pick(size) : Array` may make another value, and no default. */
function derives({ condition, whenTrue, whenFalse }: ts.ConditionalExpression): boolean {
  const test = condition.getText();
  if (/undefined|null/.test(test)) return false;
  const converts = (node: ts.Node): boolean =>
    ts.isCallExpression(node) && !/^(Number|String|Boolean|parseInt|parseFloat)$/.test(node.expression.getText());
  return /typeof|[<>]|\.is[A-Z]|instanceof/.test(test) || (converts(whenTrue) && !converts(whenFalse));
}

/** `force || stale` and `url || hasPath()` ask whether either is so. A default is a literal, a constant or something new. */
const isCondition = (node: ts.Node): boolean =>
  ts.isBinaryExpression(node) &&
  operatorOf(node) === "||" &&
  /^(?!true$|false$|null$|new |default|process\.)[a-z(!]/.test(node.right.getText()) &&
  !ts.isFunctionLike(unwrapped(node.right));

/** Whether other code of the file sets a field of this name, as a helper that fills in options does. */
function isSetElsewhere(read: ts.Node, name: string): boolean {
  const own = scopeOf(read);
  const { text } = read.getSourceFile();
  const assignment = new RegExp(`(?<!\\b(?:this|self|exports))\\.${escapeRegExp(name)}\\s*(?:\\?\\?|\\|\\|)?=(?!=)`);
  return assignment.test(text.slice(0, own.pos) + text.slice(own.end));
}

/** Whether code stands in a branch that something other than the value decides. */
function isInOtherBranch(node: ts.Node, uses: ts.Node[]): boolean {
  const own = scopeOf(node);
  const branch = ts.findAncestor(node.parent, (each) => {
    if (each === own) return "quit";
    return ts.isIfStatement(each) && node.pos >= each.expression.end && !uses.some(isWithin(each.expression));
  });
  return branch !== undefined && !uses.every(isWithin(branch));
}

/** In `log(name || "?"); save(name)` the fallback is for the one call. */
const isForOneCall = (node: ts.Node, uses: ts.Node[]): boolean =>
  ts.isCallExpression(wrapped(node).parent) &&
  !uses.every(isWithin(ts.findAncestor(node, ts.isStatement) ?? node)) &&
  uses.some((use) => ts.isCallExpression(wrapped(use).parent));

/** Whether a fallback leaves some uses of the value without it. */
const isPartial = ({ value }: Replacement, uses: ts.Node[]): boolean =>
  isInOtherBranch(value, uses) || isForOneCall(value.parent, uses);

function replacementsOf(uses: ts.Node[], name: string): Replacement[] {
  const isRead: IsRead = (node) => uses.includes(node);
  const around = new Set<ts.Node>();
  for (const use of uses) ts.findAncestor(use.parent, (each) => around.add(each) && ts.isStatement(each));
  return [...around].flatMap((node) => {
    const isOther =
      (ts.isConditionalExpression(node) ? derives(node) : isCondition(node)) && !isAlike(keptAs(node), name);
    return (!isOther && replacementIn(node, isRead)) || [];
  });
}

/** The test around a use, and what it takes a missing value for: `true` in `x !== false`, and `false` in `!!x`. */
function switchAt(use: ts.Node): { test: ts.Node; value: boolean } | undefined {
  const { parent } = wrapped(use);
  if (ts.isBinaryExpression(parent) && /^[=!]==$/.test(operatorOf(parent))) {
    const other = [parent.left, parent.right].map((each) => each.getText()).find((text) => /^(true|false)$/.test(text));
    return other === undefined ? undefined : { test: parent, value: other === "false" };
  }
  const test = ts.isPrefixUnaryExpression(parent) ? parent.parent : parent;
  const isCast = [`!!${use.getText()}`, `Boolean(${use.getText()})`].includes(test.getText());
  // `hasToken = !!token` tells of another value.
  return isCast && keptAs(test)?.replace(/^[_#]/, "") === use.getText().replace(/.*\./, "")
    ? { test, value: false }
    : undefined;
}

/** What a value is taken for, if it is only ever used as a switch. */
function impliedBy(uses: ts.Node[], name: string, escapes: boolean): Fallback | undefined {
  const switches = uses.map(switchAt);
  const value = agreed(switches.map((each) => each?.value));
  if (value === undefined) return undefined;
  // Code that gets the whole object may have a default of its own.
  if (escapes && !switches.some((each) => each && isAlike(keptAs(each.test), name))) return undefined;
  return { text: String(value), resolve: () => undefined, implied: true, after: [] };
}

function oneOf(checker: ts.TypeChecker, found: Replacement[]): Fallback | "unknown" {
  const [first] = found;
  const spelt = new Set(found.map(({ value }) => value.getText().replace(/\s/g, "")));
  if (!first || spelt.size > 1 || spelt.has("undefined")) return "unknown";
  const after = found.flatMap((each) => each.after.map((operand) => operand.getText()));
  return { ...expressionOf(checker, first.value), implied: false, after };
}

const isEnvironment = (node: ts.Node): boolean => /^process\.env\.\w+$/.test(node.getText());

export function fieldDefault(checker: ts.TypeChecker, flow: Flow, name: string): Initializer {
  const reads = flow.reads.get(name) ?? [];
  const uses = usesOf(checker, reads);
  const entries = (key: string): (ts.Expression | "unknown")[] =>
    flow.underlays.map((parts) => entryAmong(checker, parts, key)).filter((entry) => entry !== "none");
  const merged = entries(name);
  const over = entryAmong(checker, flow.overlays, name);
  const isOverruled =
    typeof over === "object"
      ? !uses.some((use) => ts.findAncestor(use, (each) => each === over))
      : over === "unknown" && merged.length > 0;
  const isFilled = flow.escapes && reads.slice(0, 1).some((read) => isSetElsewhere(read, name));
  if (flow.opaque || isFilled || merged.includes("unknown") || isOverruled) return "unknown";
  const written = [...merged, ...reads.map((read) => ts.isBindingElement(read) && read.initializer)].flatMap((value) =>
    value && value !== "unknown" ? [{ value, after: [] }] : [],
  );
  const isUnpacked = reads.length === 1 && written.length > merged.length;
  const replaced = isUnpacked ? [] : replacementsOf(uses, name);
  // In `opts.a || opts.b || 5` the last is what remains, unless something before it has a value anyway.
  const isLeftOut = (operand: ts.Node): boolean =>
    isEnvironment(operand) || [...flow.reads].some(([key, nodes]) => nodes.includes(operand) && !entries(key).length);
  if (!replaced.every(({ after }) => after.every(isLeftOut))) return "unknown";
  if (written.length === 0 && replaced.length > 0 && replaced.every((each) => isPartial(each, uses))) return "unknown";
  if (written.length + replaced.length) return oneOf(checker, [...written, ...replaced]);
  const [setter] = uses.map((use) => setterOf(checker, use));
  const set = setter && uses.length === 1 ? parameterDefault(checker, setter) : undefined;
  return typeof set === "object" ? set : (impliedBy(uses, name, flow.escapes || over === "unknown") ?? "unknown");
}

function usesOfParameter(checker: ts.TypeChecker, node: ts.ParameterDeclaration): ts.Node[] | undefined {
  const body = bodyOf(node);
  return body && ts.isIdentifier(node.name) ? referencesTo(checker, node.name, body) : undefined;
}

export function parameterDefault(checker: ts.TypeChecker, node: ts.ParameterDeclaration): Initializer {
  if (node.initializer) return expressionOf(checker, node.initializer);
  const [uses = [], name] = [usesOfParameter(checker, node), node.name.getText()];
  const replaced = replacementsOf(uses, name);
  if (replaced.length === 0) return impliedBy(uses, name, true) ?? "none";
  // `if (typeof done !== "function") done = options` shifts the arguments.
  const isShift = ({ value }: Replacement): boolean =>
    node.parent.parameters.some((each) => each.name.getText() === unwrapped(value).getText());
  const isPlain = replaced.every((each) => each.after.every(isEnvironment) && (!isShift(each) || !isTypeTested(uses)));
  return isPlain && !replaced.every((each) => isPartial(each, uses)) ? oneOf(checker, replaced) : "unknown";
}

const isTypeTested = (uses: ts.Node[]): boolean =>
  uses.some(({ parent }) => ts.isTypeOfExpression(parent) && !parent.parent.getText().includes("undefined"));

/** Whether an argument goes to a parameter that declares a default. */
const reachesDefault = (checker: ts.TypeChecker, call: ts.CallExpression, argument: ts.Node): boolean =>
  checker.getResolvedSignature(call)?.getDeclaration()?.parameters[call.arguments.indexOf(argument as ts.Expression)]
    ?.initializer !== undefined;

/**
 * Whether a parameter plainly has no default: its function neither tests nor assigns it, and its comment names none.
 * A `value` may still be the default of a function that it is handed to.
 */
export function lacksDefault(checker: ts.TypeChecker, node: ts.ParameterDeclaration, value: string): boolean {
  const isPlain = (use: ts.Node): boolean => {
    const { parent } = wrapped(use);
    if (ts.isPropertyAccessExpression(parent)) return !parent.questionDotToken;
    if (ts.isCallExpression(parent) && parent.expression === use) return !parent.questionDotToken;
    const isArgument = ts.isCallExpression(parent) && !/^(is|has)[A-Z]|\.is[A-Z]/.test(parent.expression.getText());
    const isOperand = /^[-+*/%]$/.test(operatorOf(parent)) || ts.isTemplateSpan(parent);
    return isOperand || (isArgument && !value && !reachesDefault(checker, parent, wrapped(use)));
  };
  const statement = ts.findAncestor(node, (each) => ts.isStatement(each) || ts.isClassElement(each)) ?? node;
  const isDescribed = /\barguments\b|default(?! (async )?function)/i.test(statement.getFullText());
  const isMember = ts.getModifiers(node)?.length;
  return !isDescribed && !isMember && !node.dotDotDotToken && (usesOfParameter(checker, node)?.every(isPlain) ?? false);
}
