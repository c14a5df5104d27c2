import { UsageError } from "../../input/errors.js";
import { allOf, type Truth } from "../answer.js";
import { respaced, splitOutside } from "../tokens.js";
import { isOfType } from "./claimed-type.js";
import type { Expression, Parameter } from "./language.js";
import { sameValue } from "./same-value.js";

/** `name`, `name: type`, `name?: type`, `...name: type` or Go's `name type`, each with or without `= value`. */
export interface NamedType {
  /** `["options", "retries"]` for a field of a parameter. */
  path: string[];
  name: string;
  optional: boolean;
  rest: boolean;
  type: string | undefined;
  value: string | undefined;
}

const NAMED_TYPE =
  /^(\.\.\.|\*{1,2})?\s*(?:"([^"]+)"|'([^']+)'|([#\p{L}\p{N}\p{M}_$-]+(?:\.[\p{L}\p{N}\p{M}_$]+)*))\s*(\?)?(?:\s*:(.*\S.*)|\s+(\S.*))?$/su;
/** What may follow a name with no colon between: a Go type. */
const GO_TYPE =
  /^([*[]|\.\.\.|<-|(map|func|chan|interface|struct)\b|\w+\.[A-Z]\w*$|[A-Z]\w*$|(any|bool|string|byte|rune|error|u?int\d*|uintptr|float\d+)$)/;

/** `inGo` lets any word be a type. */
export function readNamedType(text: string, inGo = false): NamedType | undefined {
  const [declared = "", ...values] = splitOutside(text.trim().replace(/[,;]$/, ""), "=");
  const [, rest, double, single, bare, optional, annotated, spaced] = NAMED_TYPE.exec(declared) ?? [];
  const path = bare?.split(".") ?? [double ?? single ?? []].flat();
  const name = path.at(-1);
  if (name === undefined || values.length > 1 || values[0] === "" || (spaced && !inGo && !GO_TYPE.test(spaced)))
    return undefined;
  return {
    path,
    name,
    optional: optional !== undefined,
    rest: rest !== undefined,
    type: (annotated ?? spaced)?.trim(),
    value: values[0],
  };
}

export function parseNamedType(text: string): NamedType {
  const read = readNamedType(text);
  if (read) return read;
  throw new UsageError('"expectedEvidence" must be a name, or name: type');
}

export function normaliseNamedType(text: string): string {
  const { path, optional, rest, type = "", value = "" } = parseNamedType(text);
  return JSON.stringify([path, optional, rest, respaced(type), respaced(value)]);
}

/** What a parameter and a member have in common. */
export type Slot = Pick<Parameter, "optional" | "hasType" | "initializer"> &
  Partial<Pick<Parameter, "rest" | "keywordOnly">> & {
    /** Whether it is plain that nothing takes its place when it is left out. `value` is the claimed one, if any. */
    lacksDefault?(value: string): boolean;
  };

/** A default that a function's code supplies. */
export interface Fallback extends Expression {
  /** No value is written: `opts.x !== false` only acts as if it were `true`. */
  implied: boolean;
  /** What is tried before it: `b` of `a || b || 5`. */
  after: string[];
}

const isFallback = (expression: Expression): expression is Fallback => "implied" in expression;
export const isImplied = (expression: Expression): boolean => isFallback(expression) && expression.implied;

function isValue(expression: Expression, value: string): Truth {
  if (isImplied(expression) && !/^(true|false)$/.test(value)) return undefined;
  const after = isFallback(expression) ? expression.after : [];
  if (after.includes(value)) return true;
  const holds = sameValue(expression, value);
  const isName = after.some((each) => each.toLowerCase().endsWith(value.replace(/.*\./, "").toLowerCase()));
  return holds === false && isName ? undefined : holds;
}

export function startsAs(slot: Slot, value: string): Truth {
  const initializer = slot.initializer();
  if (typeof initializer === "object") return isValue(initializer, value);
  return initializer === "none" && (slot.optional === false || slot.lacksDefault?.(value)) ? false : undefined;
}

/** A claim that leaves out `?`, `...`, the type or the value says nothing about them. */
export function fits({ optional, rest, type, value }: NamedType, actual: Slot): Truth {
  return allOf([
    !optional || actual.optional,
    !rest || actual.rest === true,
    type === undefined || isOfType(actual.hasType, type),
    value === undefined || startsAs(actual, value),
  ]);
}

export const UNKNOWN_TYPE =
  "the types cannot be told apart: one is missing, unresolved or `any`, or they only look alike";
export const UNKNOWN_VALUE = "the values cannot be compared without running the code";
