import { type Answer, isAnswer, Missing, no, strongest, unsure } from "../answer.js";
import { entityOf, memberOf, slotsOf } from "../code/entity.js";
import type { Entity } from "../code/language.js";
import { normaliseNamedType, parseNamedType } from "../code/named-type.js";
import { parameterAt } from "../code/slot.js";
import { judgeSlot, unlessShown } from "./parameter.js";
import type { Inquiry, Probe } from "./probe.js";

/** `own close` leaves in doubt what is inherited or only re-exported. `any size` lets a parameter's field count too. */
const SCOPE = /^(own|any) (?=[\w$#"])/;

const normalise = (text: string): string => (SCOPE.exec(text)?.[0] ?? "") + normaliseNamedType(text.replace(SCOPE, ""));

async function isOwn(inquiry: Inquiry, found: Entity): Promise<boolean> {
  const { place, target } = inquiry;
  const regions = found.regions();
  if (regions.length === 0) return true;
  if (target.symbol.length === 0 && !target.lines)
    return place.kind !== "file" || regions.some(({ source }) => source.path === place.path);
  const owner = await entityOf(inquiry);
  // Only a class keeps its members between its own braces.
  if (!owner.is("class"))
    return (
      !place.name.endsWith(".go") ||
      found.evidence.includes(target.symbol.at(-1) ?? "") ||
      !found.evidence.includes("func (")
    );
  return owner
    .regions()
    .some((around) =>
      regions.some(({ source, start }) => source === around.source && start >= around.start && start < around.end),
    );
}

export const member: Probe = {
  says: ["has the member", "does not have the member"],
  expects: "a name, or name: type",
  normalise,
  async run(inquiry) {
    const claimed = parseNamedType(inquiry.argument.replace(SCOPE, ""));
    const found = await memberOf(inquiry, claimed.path);
    const isOfFile = inquiry.argument.startsWith("own ") && inquiry.target.symbol.length === 0;
    if (isOfFile && /it is in the package|is imported here, not declared/.test(found.evidence))
      return no(found.evidence);
    const isBorrowed = inquiry.argument.startsWith("own ") && !isAnswer(found) && !(await isOwn(inquiry, found));
    return isBorrowed
      ? unsure(`${found.evidence}; it is declared elsewhere, and only inherited or passed on here`)
      : judgeSlot(claimed, found);
  },
};

/** For a claim that does not say what kind of thing the name is: a member, or a function's parameter. */
export const has: Probe = {
  says: ["has", "does not have"],
  expects: "a name, or name: type",
  normalise,
  async run(inquiry): Promise<Answer> {
    const claimed = parseNamedType(inquiry.argument.replace(SCOPE, ""));
    const found = await memberOf(inquiry, claimed.path);
    if (!isAnswer(found)) return judgeSlot(claimed, found);
    const slots = await slotsOf(inquiry, claimed.path).catch((error: unknown) => {
      if (error instanceof Missing) return [];
      throw error;
    });
    const answer = strongest(slots.map((slot) => judgeSlot(claimed, slot)));
    if (!answer) return unlessShown(found, claimed.path);
    if (inquiry.argument.startsWith("any ")) return answer;
    const owner = inquiry.target.symbol.length || inquiry.target.lines ? await entityOf(inquiry) : undefined;
    const signatures = owner && !owner.is("class") ? owner.signatures() : [];
    const isParameter = !isAnswer(signatures) && signatures.some((each) => !isAnswer(parameterAt(each, claimed.path)));
    return isParameter
      ? answer
      : unsure(`${answer.evidence}; it is no member, but something that is passed in; claim "option"`);
  },
};
