import { type Answer, isAnswer } from "../answer.js";
import type { Entity, Initializer } from "../code/language.js";
import { ts, walk } from "./compiler.js";
import { fieldDefault, parameterDefault } from "./defaults.js";
import { replacementIn } from "./fallback.js";
import { entryOf } from "./object-literal.js";
import { flowOf } from "./option-flow.js";
import { operatorOf } from "./references.js";
import { assignmentOf, declaredValue, expressionOf, unwrapped } from "./values.js";

/** The default of the option that a member is set from, as in `this.limit = options.limit ?? 5`. */
function fromOption(checker: ts.TypeChecker, creator: ts.Node, value: ts.Expression): Initializer | undefined {
  const flows = ts.isFunctionLike(creator) ? creator.parameters.map((each) => flowOf(checker, each)) : [];
  for (const flow of flows) {
    for (const [name, reads] of flow.reads) {
      const isRead = (node: ts.Node): boolean => reads.includes(node);
      const isSwitch =
        /^(!!\S+|Boolean\(\S+\)|\S+ (!== false|=== true))$/.test(value.getText()) &&
        reads.some((read) => ts.findAncestor(read, (each) => each === value));
      if (isRead(value) || isSwitch || replacementIn(value, isRead)) {
        const start = fieldDefault(checker, flow, name);
        return start === "unknown" && isRead(value) ? undefined : start;
      }
    }
  }
  return undefined;
}

/** How a member starts. `this.limit = options.limit ?? 5` and `this.limit = limit` start with the argument's default. */
export function initializerOf(checker: ts.TypeChecker, symbol: ts.Symbol): Initializer {
  const node = symbol.valueDeclaration;
  if (node && ts.isParameter(node)) return node.initializer ? expressionOf(checker, node.initializer) : "none";
  const owner = node && ts.findAncestor(node, (each) => ts.isClassLike(each) || ts.isFunctionLike(each));
  const creator =
    owner && ts.isClassLike(owner)
      ? owner.members.find((each) => ts.isConstructorDeclaration(each) && each.body)
      : owner;
  const assigned: ts.Expression[] = [];
  if (creator && symbol.flags & ts.SymbolFlags.Property) {
    walk(creator, (each) => {
      const assignment = assignmentOf(each);
      if (assignment?.left.getText() === `this.${symbol.name}`) assigned.push(unwrapped(assignment.right));
    });
  }
  const [value, another] = assigned;
  if (!value || !creator) return declaredValue(checker, symbol) ?? "unknown";
  if (another || (node && ts.isPropertyDeclaration(node) && node.initializer)) return "unknown";
  const parameter = checker.getSymbolAtLocation(value)?.valueDeclaration;
  if (parameter && (ts.isParameter(parameter) || ts.isBindingElement(parameter))) {
    if (parameter.initializer) return expressionOf(checker, parameter.initializer);
    const start = ts.isParameter(parameter) ? parameterDefault(checker, parameter) : "unknown";
    return start === "none" ? "unknown" : start;
  }
  const fallsBack =
    ts.isBinaryExpression(value) &&
    /^(\|\||\?\?)$/.test(operatorOf(value)) &&
    ts.isPropertyAccessExpression(value.left);
  return fromOption(checker, creator, value) ?? expressionOf(checker, fallsBack ? value.right : value);
}

/** Whether a base class's constructor sets the member, and this class gives that constructor arguments of its own. */
function isPassedUp(checker: ts.TypeChecker, owner: ts.Symbol, node: ts.Node, name: string): boolean {
  const creator = ts.isClassLike(node) ? node.members.find(ts.isConstructorDeclaration) : undefined;
  if (!creator || !/\bsuper\((?!\)|\.\.\.|\w*[Oo]pt\w*\))/.test(creator.getText())) return false;
  const declared = checker.getDeclaredTypeOfSymbol(owner).getProperty(name)?.valueDeclaration;
  const base = ts.findAncestor(declared, ts.isConstructorDeclaration);
  return base !== undefined && base.parent !== node;
}

/** A member that a type declares has the value that its owner's object gives it, or that its class passes up. */
export function withEntry(
  checker: ts.TypeChecker,
  member: Entity | Answer,
  owner: ts.Symbol,
  name: string,
): Entity | Answer {
  const node = owner.valueDeclaration;
  if (!isAnswer(member) && node && isPassedUp(checker, owner, node, name))
    return { ...member, initializer: () => "unknown" };
  if (isAnswer(member) || !node || !ts.isVariableDeclaration(node) || !node.type) return member;
  const entry = entryOf(checker, node.name, name);
  return typeof entry === "object" ? { ...member, initializer: () => expressionOf(checker, entry) } : member;
}
