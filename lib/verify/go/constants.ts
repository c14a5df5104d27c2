import { dirname } from "node:path";
import type { Expression } from "../code/language.js";
import { definition, evaluate, settled } from "../code/literal.js";
import { field, kindOf, type Node, partsOf } from "../code/syntax-tree.js";
import type { Source } from "../project/source.js";
import type { Build } from "./build.js";
import { conversionOf, MAX_DEPTH, specOf, typeOfValue } from "./inference.js";
import { claimedMeaning, meaningOf } from "./names.js";
import type { GoDeclaration } from "./package.js";
import { type GoType, underlying } from "./types.js";

/** In nanoseconds. They are fixed, so they are known also where Go is not installed. */
const DURATIONS = new Map([
  ["time.Nanosecond", 1],
  ["time.Microsecond", 1e3],
  ["time.Millisecond", 1e6],
  ["time.Second", 1e9],
  ["time.Minute", 6e10],
  ["time.Hour", 3.6e12],
]);
const OPERATIONS = new Map<string, (a: bigint, b: bigint) => bigint | undefined>([
  ["+", (a, b) => a + b],
  ["-", (a, b) => a - b],
  ["*", (a, b) => a * b],
  ["/", (a, b) => (b ? a / b : undefined)],
  ["%", (a, b) => (b ? a % b : undefined)],
  ["|", (a, b) => a | b],
  ["&", (a, b) => a & b],
  ["^", (a, b) => a ^ b],
  ["&^", (a, b) => a & ~b],
  ["<<", (a, b) => (b < 512n ? a << b : undefined)],
  [">>", (a, b) => (b >= 0n ? a >> b : undefined)],
]);

const MAX_STRING = 100_000;

const isConstant = ({ node }: GoDeclaration): boolean => kindOf(node) === "const_spec";

const isWhole = (build: Build, type: GoType | undefined): boolean =>
  type !== undefined && underlying(build, type).every(({ head }) => /^u?int(\d*|ptr)$/.test(head));

function compute(
  build: Build,
  source: Source,
  node: Node | undefined,
  iota: number,
  depth: number,
): bigint | undefined {
  if (!node || depth > MAX_DEPTH) return undefined;
  const inner = (each: Node | undefined): bigint | undefined => compute(build, source, each, iota, depth + 1);
  const operator = field(node, "operator")?.text() ?? "";
  switch (kindOf(node)) {
    case "int_literal": {
      const digits = node.text().replaceAll("_", "");
      return /^0\d*[89]/.test(digits) ? undefined : BigInt(digits.replace(/^0(?=\d)/, "0o"));
    }
    case "iota":
      return BigInt(iota);
    case "parenthesized_expression":
      return inner(partsOf(node)[0]);
    case "unary_expression":
    case "binary_expression": {
      // What `^x` comes to depends on the width of its type.
      const left = /^[-+]$/.test(operator) && !field(node, "left") ? 0n : inner(field(node, "left"));
      const right = inner(field(node, "right") ?? field(node, "operand"));
      const value = left === undefined || right === undefined ? undefined : OPERATIONS.get(operator)?.(left, right);
      return value !== undefined && BigInt.asIntN(512, value) === value ? value : undefined;
    }
    case "identifier":
    case "selector_expression": {
      const values = meaningOf(build, source, node.text()).declarations.map((each) =>
        isConstant(each) ? integerOf(build, each, depth + 1) : undefined,
      );
      return values.every((each) => each === values[0]) ? values[0] : undefined;
    }
    default: {
      const conversion = conversionOf(build, source, node);
      return isWhole(build, conversion?.type) ? inner(conversion?.operand) : undefined;
    }
  }
}

/** The exact value of an integer, by Go's own operators and their order. */
function integerOf(build: Build, declared: GoDeclaration, depth = 0): bigint | undefined {
  return build.once(`integer ${declared.source.path} ${declared.name}`, () => {
    const { value, iota } = specOf(declared);
    const found = compute(build, declared.source, value, iota, depth);
    return found !== undefined && isWhole(build, typeOfValue(build, declared)) ? found : undefined;
  });
}

const plain = (value: bigint | number | string): Expression => ({
  text: typeof value === "string" ? JSON.stringify(value) : String(value),
  resolve: () => undefined,
});

function resolveIn(build: Build, source: Source, name: string, depth: number): Expression | undefined {
  const { declarations } = claimedMeaning(build, source, name);
  const duration = DURATIONS.get(name);
  if (declarations.length === 0) return duration === undefined ? undefined : plain(duration);
  const [first] = declarations;
  if (first && declarations.every(({ node }) => kindOf(node) === "function_declaration"))
    return definition(`function ${dirname(first.source.path)}.${first.name}`);
  if (!declarations.every(isConstant) || depth > MAX_DEPTH) return undefined;
  return commonValue(declarations.map((each) => initializerOf(build, each, depth + 1)));
}

/** The value that all variants of a declaration have, if they have the same. */
export function commonValue(values: (Expression | undefined)[]): Expression | undefined {
  const meaningOfValue = (value: Expression | undefined): string | undefined =>
    value &&
    JSON.stringify(settled(evaluate(value)), (_, part) =>
      part instanceof Map ? [...part] : typeof part === "bigint" ? `${part}n` : part,
    );
  const [first, ...others] = values;
  return others.every((each) => meaningOfValue(each) === meaningOfValue(first)) ? first : undefined;
}

/** The value of a constant or variable: as written where that reads rightly in all languages, else worked out. */
export function initializerOf(build: Build, declared: GoDeclaration, depth = 0): Expression | undefined {
  const { source } = declared;
  const { value, iota } = specOf(declared);
  // `"\xc3\xa9"` is two bytes of one character, where other languages mean two characters.
  if (!value || /\\x[89a-f]/i.test(value.text())) return undefined;
  const exact = integerOf(build, declared);
  const operand = conversionOf(build, source, value)?.operand;
  const node = operand && /string_literal$/.test(kindOf(operand)) && isConstant(declared) ? operand : value;
  // A rune is a number, and would be taken for a string.
  const text = kindOf(node) === "rune_literal" ? `rune(${node.text()})` : node.text();
  const resolve = (name: string): Expression | undefined =>
    name === "iota" && /\biota\b/.test(text) ? plain(iota) : resolveIn(build, source, name, depth);
  const written = { text, resolve };
  if (!/_expression$/.test(kindOf(node)) || kindOf(node) === "selector_expression") return written;
  const read = build.once(`value ${source.path} ${declared.name}`, () => settled(evaluate(written)));
  const number = read.kind === "scalar" ? read.value : undefined;
  // A constant that another one names is worked out once, however often it is named.
  if (depth > 0 && exact !== undefined) return plain(exact);
  if (depth > 0 && typeof number === "string") return number.length > MAX_STRING ? undefined : plain(number);
  if (depth > 0) return typeof number === "number" && Number.isInteger(number) ? plain(number) : undefined;
  // Nobody spells out `1 << 63`.
  if (exact !== undefined && read.kind === "unread" && !Number.isSafeInteger(Number(exact))) return written;
  if (exact !== undefined) return String(number) === String(exact) ? written : { text: String(exact), resolve };
  // Go works fractions out exactly, and `0.1 + 0.2` is 0.3.
  return typeof number === "number" && !Number.isInteger(number) && kindOf(node) !== "unary_expression"
    ? undefined
    : written;
}
