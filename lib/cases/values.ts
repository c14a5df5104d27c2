import { type Corpus, runLabel } from "../checks/corpus.js";
import { LIMITS } from "../input/limits.js";
import { suggest } from "../input/suggest.js";
import { fill } from "../input/template.js";
import { DRAWS, FILTERS, pick, type Random, randomFrom } from "./draws.js";

/** Which repetition values are drawn for. The run id fixes its canaries, and the seed everything else. */
export interface Draw {
  run_id: string;
  test_id: string;
  rep: number;
  seed: string;
}

export interface Values {
  /** Fills a template; `n` is the position inside something that has a `count`. Throws on a wrong placeholder. */
  fill(template: string, n?: number): string;
  /** The fresh values handed out so far. */
  tokens: Corpus["tokens"];
  /** The numbers drawn so far. */
  numbers: Set<string>;
  /** Source ids by label, for `{{id.LABEL}}`. */
  ids: Map<string, string>;
}

export const RESERVED_NAMES = [...Object.keys(DRAWS), "id", "n"];

export function createValues(draw: Draw, vars: Record<string, string | string[]> = {}): Values {
  const tokens: Corpus["tokens"] = { RUN: runLabel(draw.run_id, draw.rep) };
  const numbers = new Set<string>();
  const ids = new Map<string, string>();
  const known = new Map<string, string>();
  const taken = new Set<string>();
  const filling = new Set<string>();
  let characters = 0;

  /** The same key always gives the same value, and another key another one while there are any left. */
  function drawn(kind: string, key: string, make: (random: Random) => string): string {
    let value = known.get(key);
    if (value !== undefined) return value;
    const random = randomFrom(
      JSON.stringify([kind === "canary" ? draw.run_id : draw.seed, draw.test_id, draw.rep, key]),
    );
    value = make(random);
    for (let tries = 0; taken.has(`${kind} ${value}`) && tries < 64; tries++) value = make(random);
    taken.add(`${kind} ${value}`);
    known.set(key, value);
    return value;
  }

  function variable(name: string, template: string, n: number | undefined): string {
    if (filling.has(name)) throw new Error(`{{${name}}} is defined by itself`);
    filling.add(name);
    const value = known.get(`${name} ${n}`) ?? fillIn(template, n);
    filling.delete(name);
    known.set(`${name} ${n}`, value);
    return value;
  }

  function plain(kind: string, label: string, argument: string | undefined, n: number | undefined): string {
    if (kind === "RUN") return tokens.RUN;
    if (kind === "REP") return String(draw.rep);
    if (kind === "n") return String(n);
    if (kind === "id") {
      const id = ids.get(label);
      if (id === undefined) throw new Error(`no document has the label "${label}"; ${suggest(label, ids.keys())}`);
      return id;
    }
    const key = label ? `${kind}.${label}` : kind;
    const own = Object.hasOwn(vars, kind) ? vars[kind] : undefined;
    if (typeof own === "string") return variable(kind, own, n);
    if (own)
      return variable(
        key,
        drawn(kind, key, (random) => pick(random, own)),
        n,
      );
    const make = Object.hasOwn(DRAWS, kind) ? DRAWS[kind] : undefined;
    if (!make) {
      throw new Error(
        `unknown placeholder {{${kind}}}; ${suggest(kind, [...Object.keys(vars), ...RESERVED_NAMES, "RUN", "REP"])}`,
      );
    }
    const value = drawn(kind, kind === "filler" ? `${key}:${argument}` : key, (random) => make(random, argument));
    if (kind === "number") numbers.add(value);
    return value;
  }

  function resolve(expression: string, n: number | undefined): string {
    const [head = "", ...filters] = expression.split("|").map((part) => part.trim());
    const [name = "", argument] = head.split(":");
    const [kind = "", ...labels] = name.split(".");
    if (n === undefined && (kind === "n" || labels.includes("each"))) {
      throw new Error(`{{${expression}}} needs a "count" beside it`);
    }
    const label = labels.map((part) => (part === "each" ? n : part)).join(".");
    const value = filters.reduce(
      (text, filter) => {
        const apply = Object.hasOwn(FILTERS, filter) ? FILTERS[filter] : undefined;
        if (!apply) throw new Error(`unknown filter "${filter}"; ${suggest(filter, Object.keys(FILTERS))}`);
        return apply(text);
      },
      plain(kind, label, argument, n),
    );
    if (kind === "canary" || kind === "RUN") tokens[[label ? `${kind}.${label}` : kind, ...filters].join("|")] = value;
    characters += value.length;
    if (characters > LIMITS.corpusCharacters) {
      throw new Error(`the templates expand past the limit of ${LIMITS.corpusCharacters} characters`);
    }
    return value;
  }

  function fillIn(template: string, n?: number): string {
    characters += template.length;
    return fill(template, (expression) => resolve(expression, n));
  }

  return { fill: fillIn, tokens, numbers, ids };
}
