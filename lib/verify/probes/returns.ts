import { escapeRegExp } from "../../input/template.js";
import { anyOf, Missing, required, type Truth, unsure } from "../answer.js";
import { isOfType } from "../code/claimed-type.js";
import { entityOf } from "../code/entity.js";
import type { Entity, Signature } from "../code/language.js";
import { UNKNOWN_TYPE } from "../code/named-type.js";
import { splitOutside } from "../tokens.js";
import type { Probe } from "./probe.js";

/** Each language has its own word for no result. */
function returnsAs({ returns }: Signature, claimed: string): Truth {
  const written = returns.written?.();
  // Go's empty interface may hold an error, but nobody can use it as one.
  if (/^an? error$/.test(claimed) && written === "interface{}") return false;
  if (claimed !== "nothing") return isOfType(returns, claimed);
  if (written === undefined || /^(never|NoReturn|Promise<void>)$/.test(written)) return undefined;
  return (
    /^(void|undefined|None|)$/.test(written) ||
    (/\b(void|undefined|None)\b/.test(written) && !/^\([^()]*\) => void$/.test(written) ? undefined : false)
  );
}

/** Whether the name stands in a `return` as a value, as `io.EOF` does, and not as a type that is made there. */
function returnsValue(entity: Entity, claimed: string): boolean {
  const name = claimed.replace(/^an? /, "");
  const statement = new RegExp(`\\breturn (?:[\\w.]+, )*${escapeRegExp(name)}(?=\\s*(?:[;,}]|$))`, "m");
  return (
    /[A-Z.]/.test(name) &&
    entity.regions().some(({ source, start, end }) => statement.test(source.text.slice(start, end)))
  );
}

export const returns: Probe = {
  says: ["returns", "does not return"],
  expects: "a type",
  async run(inquiry) {
    const entity = await entityOf(inquiry);
    const signatures = required(entity.signatures());
    const truths = signatures.map((signature) => returnsAs(signature, inquiry.argument));
    const holds = anyOf(truths);
    const shown = signatures.filter((_, i) => truths[i] === holds).slice(0, holds === false ? 4 : 1);
    const doubt = holds === undefined ? [UNKNOWN_TYPE] : [];
    const evidence = [...shown.map((each) => each.evidence), ...doubt].join("; ");
    if (holds === false && returnsValue(entity, inquiry.argument))
      return unsure(`${evidence}; that is a value which it returns, and not its type; claim "contains"`);
    // One part of a union is not the type, but it would be wrong to say that it is never returned.
    const isPart = (written = ""): boolean => splitOutside(written, "|").includes(inquiry.argument);
    if (holds === false && signatures.some(({ returns }) => isPart(returns.written?.()))) throw new Missing(evidence);
    return { holds, evidence };
  },
};
