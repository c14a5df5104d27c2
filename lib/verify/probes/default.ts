import { UsageError } from "../../input/errors.js";
import { agreed, type Truth } from "../answer.js";
import { slotsOf } from "../code/entity.js";
import { evaluate, settled } from "../code/literal.js";
import {
  fits,
  isImplied,
  type NamedType,
  readNamedType,
  type Slot,
  startsAs,
  UNKNOWN_VALUE,
} from "../code/named-type.js";
import { regionsOf } from "../code/regions.js";
import type { Region } from "../project/source.js";
import { respaced } from "../tokens.js";
import type { Probe } from "./probe.js";

/** `name = value`; `name` for any default; `= value` when the target itself is the member. */
function parseDefault(text: string): NamedType {
  const read = readNamedType(text.startsWith("=") ? `_${text}` : text);
  if (read) return text.startsWith("=") ? { ...read, path: [] } : read;
  throw new UsageError('"default" takes name = value, such as retries = 3');
}

/** `None` often stands for a default that the function fills in, and then its code or its comment names that. */
function mayBeFilledIn(around: Region[], slot: Slot, value: string): boolean {
  const initializer = slot.initializer();
  const start = typeof initializer === "object" ? settled(evaluate(initializer)) : undefined;
  if (start?.kind !== "scalar" || (start.value ?? null) !== null) return false;
  if (value === "empty") return true;
  const word = value.replace(/^["'`]|["'`]$/g, "").toLowerCase();
  return around.some(({ source, start, end }) => {
    const body = source.text
      .slice(start, end)
      .toLowerCase()
      .split(/\)[^\n]*[:{]\n/)
      .slice(1)
      .join("\n");
    return (
      word === "" ||
      body
        .split(word)
        .slice(1)
        .some((after) => !/^\w/.test(after))
    );
  });
}

function hasDefault(around: Region[], slot: Slot, claimed: NamedType): Truth {
  if (claimed.value === undefined) {
    const initializer = slot.initializer();
    return typeof initializer === "object" && !isImplied(initializer) ? fits(claimed, slot) : startsAs(slot, "");
  }
  const holds = fits(claimed, slot);
  return holds === false && mayBeFilledIn(around, slot, claimed.value) ? undefined : holds;
}

export const defaultValue: Probe = {
  says: ["has the default", "does not have the default"],
  expects: "name = value",
  normalise: (text) => parseDefault(text) && respaced(text),
  async run(inquiry) {
    const claimed = parseDefault(inquiry.argument);
    const slots = await slotsOf(inquiry, claimed.path);
    const around = await regionsOf(inquiry).catch(() => []);
    const given = slots.filter((slot) => typeof slot.initializer() === "object");
    // In a whole file, a plain parameter may be only a namesake of what is meant.
    const isWhole = inquiry.target.symbol.length === 0;
    const judged = given.length ? given : slots.map((slot) => (isWhole ? { ...slot, lacksDefault: undefined } : slot));
    const holds = agreed(judged.map((slot) => hasDefault(around, slot, claimed)));
    const initializer = judged[0]?.initializer();
    const found =
      typeof initializer === "object" ? `the default is ${initializer.text.slice(0, 200)}` : "no default is declared";
    const doubt = holds === undefined ? [UNKNOWN_VALUE] : [];
    return { holds, evidence: [judged[0]?.evidence, found, ...doubt].join("; ") };
  },
};
