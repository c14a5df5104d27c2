// A script may keep its top level in a function that runs at once: an IIFE, or the factory of a UMD or AMD module.
import { ts } from "./compiler.js";
import { unwrapped } from "./values.js";

type Wrapper = (ts.FunctionExpression | ts.ArrowFunction) & { body: ts.Block };

const isWrapper = (node: ts.Node): node is Wrapper =>
  (ts.isFunctionExpression(node) || ts.isArrowFunction(node)) && ts.isBlock(node.body);

function runBy(wrapped: ts.Expression): Wrapper[] {
  const node = unwrapped(wrapped);
  if (ts.isPrefixUnaryExpression(node)) return runBy(node.operand);
  if (ts.isVoidExpression(node)) return runBy(node.expression);
  if (!ts.isCallExpression(node)) return [];
  const callee = unwrapped(node.expression);
  const isIndirect = ts.isPropertyAccessExpression(callee) && /^(call|apply)$/.test(callee.name.text);
  const called = isIndirect ? unwrapped(callee.expression) : callee;
  const isLoader = isWrapper(called) || (ts.isIdentifier(called) && called.text === "define");
  return isLoader ? [called, ...node.arguments.map(unwrapped)].filter(isWrapper) : [];
}

const wrappersIn = (statements: readonly ts.Statement[]): Wrapper[] =>
  statements
    .flatMap((each) => (ts.isExpressionStatement(each) ? runBy(each.expression) : []))
    .flatMap((each) => [each, ...wrappersIn(each.body.statements)]);

const known = new WeakMap<ts.SourceFile, Wrapper[]>();

export function wrappersOf(file: ts.SourceFile): Wrapper[] {
  const wrappers = known.get(file) ?? wrappersIn(file.statements);
  known.set(file, wrappers);
  return wrappers;
}

/** The statements of a file and of its wrappers. */
export const topStatementsOf = (file: ts.SourceFile): ts.Statement[] =>
  [file, ...wrappersOf(file).map(({ body }) => body)].flatMap(({ statements }) => [...statements]);

/** Whether a node is a file or the body of one of its wrappers. */
export const isTopLevel = (node: ts.Node): boolean =>
  ts.isSourceFile(node) || (ts.isBlock(node) && wrappersOf(node.getSourceFile()).some(({ body }) => body === node));
