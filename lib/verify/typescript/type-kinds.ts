import type { Truth } from "../answer.js";
import { ts } from "./compiler.js";
import { partsOf } from "./same-type.js";
import { unresolvedIn } from "./unresolved.js";

const { Any, Unknown, Instantiable, NonPrimitive, StringLike, NumberLike, BigIntLike, BooleanLike, ESSymbolLike } =
  ts.TypeFlags;

type Test = (type: ts.Type, checker: ts.TypeChecker) => unknown;

const flagged =
  (flags: ts.TypeFlags): Test =>
  (type) =>
    type.flags & flags;

/** For each word: what is certainly such a thing, and what else may be called so. */
const KINDS = new Map<string, [is: Test, resembles: Test]>([
  ["string", [flagged(StringLike), (type, checker) => checker.isTypeAssignableTo(checker.getStringType(), type)]],
  [
    "number",
    [
      flagged(NumberLike),
      (type, checker) => type.flags & BigIntLike || checker.isTypeAssignableTo(checker.getNumberType(), type),
    ],
  ],
  ["boolean", [flagged(BooleanLike), (type, checker) => checker.isTypeAssignableTo(checker.getBooleanType(), type)]],
  ["symbol", [flagged(ESSymbolLike), (type) => type.flags & ts.TypeFlags.Object]],
  [
    "function",
    [
      (type) => type.getCallSignatures().length,
      (type) => type.getConstructSignatures().length || type.getProperty("apply"),
    ],
  ],
  [
    "array",
    [
      (type, checker) => checker.isArrayType(type),
      (type) =>
        type.flags & ts.TypeFlags.Object &&
        type.getProperties().some(({ name }) => /^(length$|__@iterator)/.test(name)),
    ],
  ],
  ["promise", [(type) => type.getSymbol()?.name === "Promise", (type) => type.getProperty("then")]],
]);

/** Whether a union of these types is "a string", "a function" and so on, whatever aliases hide it. */
export function isOfKind(checker: ts.TypeChecker, members: readonly ts.Type[], word: string): Truth {
  const [is, resembles] = KINDS.get(word) ?? [];
  if (!is || !resembles || members.length === 0) return undefined;
  if (members.every((type) => is(type, checker))) return true;
  const isOpen = (type: ts.Type): unknown =>
    type.flags & (Any | Unknown | Instantiable | NonPrimitive) ||
    (checker.isTypeAssignableTo(checker.getStringType(), type) && type.flags & ts.TypeFlags.Object) ||
    unresolvedIn(checker, type.getSymbol()?.declarations ?? []);
  // A `Ref<string>` or a `Promise<T>` may be called what it holds.
  const holds = (type: ts.Type): boolean =>
    partsOf(checker, type).some(
      (part) => is(part, checker) || (word !== "promise" && part.flags & (Any | Unknown | Instantiable)),
    );
  const mayBe = (type: ts.Type): unknown =>
    isOpen(type) || resembles(type, checker) || (type.isIntersection() && type.types.some(mayBe)) || holds(type);
  return members.some(mayBe) ? undefined : false;
}
