import { type Answer, instead, isAnswer, no, strongest, unsure } from "../answer.js";
import type { Entity, Parameter, Signature } from "./language.js";
import { memberOrEntry } from "./literal-member.js";
import type { Slot } from "./named-type.js";

export type FoundSlot = Slot & { evidence: string };

const follow = (start: Entity | Answer, path: string[]): Entity | Answer =>
  path.reduce((owner, name) => (isAnswer(owner) ? owner : memberOrEntry(owner, name)), start);

/** A parameter, or with a longer path a field of one. */
export function parameterAt(
  { evidence, parameters, mayTake }: Signature,
  [name = "", field, ...deeper]: string[],
): FoundSlot | Answer {
  const parameter = parameters.find((each) => each.name === name);
  if (parameter) return field === undefined ? { ...parameter, evidence } : follow(parameter.field(field), deeper);
  const holder = parameters.find((each) => !each.receiver && !isAnswer(each.field(name)));
  const doubt = holder
    ? `"${name}" is no parameter, but a field of one; claim ${holder.name ? `"parameter" ${holder.name}.${name}` : `"option" ${name}`}`
    : mayTake(name);
  if (doubt) return unsure(`${evidence}; ${doubt}`);
  // `options.retries`, where the parameter is destructured or has another name.
  const fields = field === undefined ? [] : parameters.filter((each) => !isAnswer(each.field(field)));
  if (fields.length) return unsure(`${evidence}; no parameter is called "${name}"; claim "option" ${field}`);
  return no(
    `${evidence}; no such parameter; ${instead(
      name,
      parameters.flatMap((each) => each.name || []),
    )}`,
  );
}

/** A `user` has an `id`, but a function that takes the user does not take an id. */
export const holdsOptions = ({ name, rest, hasType }: Parameter): boolean =>
  rest ||
  /^(o|)$|opt|conf|cfg|setting|param|arg|prop|init/i.test(name) ||
  /(Opt(ion)?s|Config|Settings|Params|Props|Init)\b|^\{/.test(hasType.written?.() ?? "");

/** A parameter of that name, or a field of that name in a parameter that holds options. */
export function optionAt(signature: Signature, path: string[]): FoundSlot | Answer {
  const [name = "", ...deeper] = path;
  const { evidence, parameters } = signature;
  if (parameters.some((each) => each.name === name)) return parameterAt(signature, path);
  const given = parameters.filter(({ receiver }) => !receiver);
  const fields = given.map((each) => follow(each.field(name), deeper));
  const holders = fields.flatMap((field, i) => (isAnswer(field) ? [] : (given[i] ?? [])));
  const holder = holders.find(holdsOptions) ?? holders[0];
  const found = holder && fields[given.indexOf(holder)];
  if (holder && !holdsOptions(holder))
    return unsure(
      `${evidence}; "${name}" is a field of ${holder.name}, which is no set of options; claim "parameter" ${holder.name}.${name}`,
    );
  if (found) return found;
  const direct = parameterAt(signature, path);
  const mayHold = fields.filter(
    (_, i) => signature.mayReadKey?.(name) !== false || (given[i] && holdsOptions(given[i])),
  );
  const answer = strongest([...mayHold.toReversed(), direct].filter(isAnswer)) ?? direct;
  return isAnswer(answer) && !answer.evidence.startsWith(evidence)
    ? { ...answer, evidence: `${evidence}; ${answer.evidence}` }
    : answer;
}

export const memberAt = (entity: Entity, path: string[]): Entity | Answer => follow(entity, path);

/** What a name means in a symbol: a parameter or option in each overload, or else a member. */
export function slotsIn(entity: Entity, path: string[]): FoundSlot[] | Answer {
  const signatures = entity.signatures();
  const asOptions = isAnswer(signatures) ? [] : signatures.map((each) => optionAt(each, path));
  const options = asOptions.filter((each): each is FoundSlot => !isAnswer(each));
  if (options.length) return options;
  const member = memberAt(entity, path);
  if (!isAnswer(member)) return [member];
  const isCallable =
    asOptions.length > 0 && (entity.is("function") || entity.is("method")) && !/^[A-Z]/.test(path[0] ?? "");
  const unknown = isAnswer(signatures) && entity.is("class") ? [signatures] : [];
  return strongest([...(isCallable ? [] : [member]), ...asOptions.filter(isAnswer), ...unknown]) ?? member;
}
