import { UsageError } from "../../input/errors.js";
import { escapeRegExp } from "../../input/template.js";
import { type Answer, strongest, Unknowable, unsure } from "../answer.js";
import { languageOf } from "../code/load-language.js";
import { regionsOf } from "../code/regions.js";
import { sameValue } from "../code/same-value.js";
import { cite, type Region } from "../project/source.js";
import { firstExpression, respaced } from "../tokens.js";
import type { Probe } from "./probe.js";

function parseAssignment(text: string): { name: string; value: string } {
  const [, name, value] = /^([\p{L}\p{N}_$#.-]+)\s*=\s*(.+)$/su.exec(text) ?? [];
  if (name && value) return { name, value };
  throw new UsageError('"assigns" takes name = value, such as statusCode = 204');
}

/** Each `name = …`, `name := …` and `name: …` in the code, compared with the claimed value. */
async function assignmentsIn({ source, start, end }: Region, name: string, claimed: string): Promise<Answer[]> {
  const language = await languageOf(source.path);
  if (!language) throw new Unknowable(`${source.name} is not read as code; claim "value" or "contains"`);
  const inert = language.inert(source);
  const key = escapeRegExp(name);
  // A colon assigns only in a literal. After `?` or `case` it does something else.
  const assignment = new RegExp(`(?<![\\w$])${key}\\s*:?=(?![=>])|(?<=(?:^|[{,])[ \\t]*)(["']?)${key}\\1:(?!=)`, "gm");
  return [...source.text.slice(start, end).matchAll(assignment)].flatMap(({ 0: found, index }) => {
    const at = start + index;
    if (inert.some((each) => each.start < at && at < each.end)) return [];
    const given = firstExpression(source.text.slice(at + found.length, at + found.length + 2_000));
    // Of `options.size || 10`, only the fallback is known.
    const text = /^(?:[\w$.?]+ (?:\|\||\?\?|or) )+([^|?]+)$/.exec(given)?.[1] ?? given;
    return [{ holds: sameValue({ text, resolve: () => undefined }, claimed), evidence: cite(source, at) }];
  });
}

/** A statement of the target's own text gives a variable, a field or a key this value. */
export const assigns: Probe = {
  says: ["assigns", "does not assign"],
  expects: "name = value",
  normalise: (text) => parseAssignment(text) && respaced(text),
  async run(inquiry) {
    const { name, value } = parseAssignment(inquiry.argument);
    const regions = await regionsOf(inquiry);
    const answers = await Promise.all(regions.map((region) => assignmentsIn(region, name, value)));
    return (
      strongest(answers.flat()) ??
      unsure(`${cite(regions[0].source, regions[0].start)}; its own code assigns nothing to "${name}"`)
    );
  },
};
