import { UsageError } from "../../input/errors.js";
import { type Answer, strongest, Unknowable, unsure } from "../answer.js";
import { type Assignment, assignmentsIn } from "../code/assignments.js";
import { regionsOf } from "../code/regions.js";
import { sameValue } from "../code/same-value.js";
import { cite, type Region } from "../project/source.js";
import { respaced, tokensOf } from "../tokens.js";
import type { Probe } from "./probe.js";

function parseAssignment(text: string): { name: string; value: string } {
  const [, name, value] = /^([\p{L}\p{N}_$#.-]+)\s*=\s*(.+)$/su.exec(text) ?? [];
  if (name && value) return { name, value };
  throw new UsageError('"assigns" takes name = value, such as statusCode = 204');
}

const lastOf = (name: string): string => name.replace(/.*\./, "");

function judge({ source }: Region, { name, value, offset }: Assignment, asked: string, claimed: string): Answer[] {
  // Of `options.size || 10`, only the fallback is known. Python's `//` would be read as a comment.
  const text = value?.replace(/^(?:[\w$.?]+ (?:\|\||\?\?|or) )+(?=(?:[-\d"'[{A-Z]|true$|false$)[^|?]*$)/, "");
  const isRead = text !== undefined && !tokensOf(text).includes("//");
  // "Falls back to NODE_ENV" may name an operand before the last.
  const isOperand = text !== value && tokensOf(value ?? "").includes(lastOf(claimed)) && text !== claimed;
  const holds = isRead && !isOperand ? sameValue({ text, resolve: () => undefined }, claimed) : undefined;
  if (!asked.includes(".") || name.replace(/^(this|self)\./, "") === asked || name === asked)
    return [{ holds, evidence: cite(source, offset) }];
  // `me.open` may be `this.open` under another name.
  return holds === false
    ? []
    : [unsure(`${cite(source, offset)}; this assigns ${name}, which may or may not be ${asked}`)];
}

/** A call such as `setattr`, a class field or a pattern may assign in a way that is not read. */
function otherLines({ source, start, end }: Region, read: Assignment[], name: string, value: string): Answer[] {
  return [...source.text.slice(start, end).matchAll(/^(?!\s*(?:\/\/|#|\*)).+/gm)].flatMap(({ 0: line, index }) => {
    const at = start + index;
    const isRead = read.some(({ offset }) => offset >= at && offset < at + line.length);
    return !isRead && line.includes(lastOf(name)) && tokensOf(line).includes(value)
      ? unsure(`${cite(source, at)}; this line has both the name and the value, and may assign it`)
      : [];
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
    const answers = regions.flatMap((region) => {
      const all = assignmentsIn(region);
      if (!all) throw new Unknowable(`${region.source.name} is not read as code; claim "value" or "contains"`);
      const alike = all.filter((each) => lastOf(each.name) === lastOf(name));
      return [...alike.flatMap((each) => judge(region, each, name, value)), ...otherLines(region, alike, name, value)];
    });
    return (
      strongest(answers) ??
      unsure(`${cite(regions[0].source, regions[0].start)}; its own code assigns nothing to "${name}"`)
    );
  },
};
