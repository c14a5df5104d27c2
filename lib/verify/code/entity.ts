import { escapeRegExp } from "../../input/template.js";
import { type Answer, isAnswer, required, similar, Unknowable, unsure } from "../answer.js";
import type { Inquiry } from "../probes/probe.js";
import { cite, lineOf, type Source } from "../project/source.js";
import type { Declaration, Entity, Module } from "./language.js";
import { memberOrEntry } from "./literal-member.js";
import { opaqueEntity } from "./opaque-entity.js";
import { type FoundSlot, memberAt, slotsIn } from "./slot.js";
import { moduleOf, parsed } from "./subject.js";

async function outlineOf(inquiry: Inquiry): Promise<{ source: Source; outline: Declaration[] }> {
  const { source, language } = await parsed(inquiry);
  return { source, outline: language.outline(source) };
}

function declared(module: Module, { path: [name = "", ...members], offset, local }: Declaration): Entity | Answer {
  if (local)
    return (
      module.local?.(offset) ??
      unsure(`"${members.at(-1) ?? name}" is declared inside a function; name what encloses it`)
    );
  const top = module.symbol(name);
  const found = isAnswer(top) ? top : memberAt(top, members);
  // `window.run = …` is in the file, though `window` is not.
  return isAnswer(found) ? unsure(found.evidence) : found;
}

async function entityAtLine(inquiry: Inquiry, module: Module, line: number): Promise<Entity | Answer> {
  const { source, outline } = await outlineOf(inquiry);
  const lines = source.text.split("\n");
  // A decorator's line stands for what it decorates.
  const named =
    line +
    Math.max(
      0,
      lines.slice(line - 1).findIndex((text) => !/^\s*@[\w.]+(\(.*\))?\s*$/.test(text)),
    );
  const [first, ...others] = outline.filter(({ offset }) => lineOf(source, offset) === named);
  if (first && others.every(({ local, path }) => local || path.length > first.path.length))
    return declared(module, first);
  const offset = lines.slice(0, line - 1).join("\n").length + Math.min(1, line - 1);
  return unsure(
    `${cite(source, Math.min(offset, source.text.length))}; this line does not declare exactly one symbol; write path#Symbol`,
  );
}

/** A name that is not at the top level of a file: the one member or inner function of that name, or what there is instead. */
async function nested(
  inquiry: Inquiry,
  module: Module,
  name: string,
  absent: Answer,
  topLevelOnly: boolean,
): Promise<Entity | Answer> {
  if (inquiry.place.kind !== "file") return absent;
  const { source, outline } = await outlineOf(inquiry);
  const all = outline.filter(({ path, local }) => (local || path.length > 1) && path.at(-1) === name);
  // `{ kill: kill }` only hands on the function of that name.
  const handsOn = ({ offset }: Declaration): boolean =>
    new RegExp(`^${escapeRegExp(name)}(: ${escapeRegExp(name)})?\\s*[,}]`).test(
      source.text.slice(offset, offset + 200),
    );
  const named = all.every(handsOn) ? all : all.filter((each) => !handsOn(each));
  const members = named.filter(({ local }) => !local);
  const [first, ...others] = members.length ? members : named;
  if (first) {
    const isOne = others.every(({ path }) => !first.local && path.join() === first.path.join());
    const found = isOne && (first.local || !topLevelOnly) ? declared(module, first) : undefined;
    if (found && (!topLevelOnly || (!isAnswer(found) && found.is("function") && !found.is("method")))) return found;
    const advice = first.local ? "name what encloses it" : `write ${source.name}#${first.path.join(".")}`;
    return unsure(`${cite(source, first.offset)}; "${name}" is not declared at the top level; ${advice}`);
  }
  const top = outline.filter(({ path, local }) => path.length === 1 && !local);
  const [near] = similar(
    name,
    top.flatMap(({ path }) => path),
  );
  const offset = (top.find(({ path }) => path[0] === near) ?? top[0])?.offset ?? 0;
  return absent.evidence.startsWith(`${source.name}:`)
    ? absent
    : { ...absent, evidence: `${cite(source, offset)}; ${absent.evidence}` };
}

/** A script that is wrapped in a function may declare one thing by a name, and export another under it. */
async function namesake(inquiry: Inquiry, found: Entity, name: string): Promise<Answer | undefined> {
  const { place } = inquiry;
  if (place.kind !== "file" || !/\.[cm]?js$/.test(place.name)) return undefined;
  const { source, outline } = await outlineOf(inquiry);
  if (outline.some(({ path, local }) => !local && path.at(-1) === name)) return undefined;
  const at = source.text.search(new RegExp(`(?<=^[ \\t]*(function|class) )${escapeRegExp(name)}\\b`, "m"));
  if (at < 0 || found.regions().some(({ start, end }) => start <= at && at < end)) return undefined;
  return unsure(`${cite(source, at)}; "${name}" may also mean ${found.evidence}; name it by its line`);
}

async function symbolOf(
  inquiry: Inquiry,
  module: Module,
  name: string,
  topLevelOnly = false,
): Promise<Entity | Answer> {
  const found = module.symbol(name);
  if (!isAnswer(found)) return (await namesake(inquiry, found, name)) ?? found;
  const inner = await nested(inquiry, module, name, found, topLevelOnly);
  return isAnswer(inner) && found.holds === undefined ? found : inner;
}

/** A member; and of a function, which has few, a parameter or something that it declares inside. */
async function partOf(inquiry: Inquiry, module: Module, owner: Entity, name: string): Promise<Entity | Answer> {
  const member = memberOrEntry(owner, name);
  if (!isAnswer(member) || !(owner.is("function") || owner.is("method"))) return member;
  const slots = slotsIn(owner, [name]);
  const [slot, another] = isAnswer(slots) ? [] : slots;
  if (slot && !another) return { ...opaqueEntity(slot.evidence, "it is a parameter"), ...slot };
  const [region] = owner.regions();
  const { source, outline } =
    inquiry.place.kind === "file" ? await outlineOf(inquiry) : { source: undefined, outline: [] };
  const inner = outline.find(
    ({ path, offset }) =>
      path.at(-1) === name && region?.source === source && region && offset > region.start && offset < region.end,
  );
  return inner ? declared(module, inner) : slot ? unsure(`${slot.evidence}; claim "parameter" ${name}`) : member;
}

/** The symbol that the target names, by its name or by its line. A method's name alone will do if it is unique in the file. */
export async function entityOf(inquiry: Inquiry, topLevelOnly = false): Promise<Entity> {
  const {
    symbol: [name, ...members],
    lines,
  } = inquiry.target;
  const module = await moduleOf(inquiry);
  if (lines) return required(await entityAtLine(inquiry, module, lines.from));
  if (name === undefined) throw new Unknowable(`this claim needs a symbol: write ${inquiry.place.name}#Symbol`);
  let entity = required(await symbolOf(inquiry, module, name, topLevelOnly));
  for (const member of members)
    entity = required(topLevelOnly ? memberOrEntry(entity, member) : await partOf(inquiry, module, entity, member));
  return entity;
}

/** A member of the target. The members of a file or a package are its symbols. */
export async function memberOf(inquiry: Inquiry, path: string[]): Promise<Entity | Answer> {
  const { symbol, lines } = inquiry.target;
  const [name = "", ...rest] = path;
  if (symbol.length || lines) {
    const owner = await entityOf(inquiry);
    const found = memberAt(owner, path);
    const isInside =
      isAnswer(found) &&
      owner.is("function") !== false &&
      owner.is("class") === false &&
      owner
        .regions()
        .some(({ source, start, end }) =>
          new RegExp(`\\b(const|let|var|function|def|func) ${escapeRegExp(name)}\\b`).test(
            source.text.slice(start + 1, end),
          ),
        );
    return isInside ? unsure(`${owner.evidence}; "${name}" is no member, but is declared inside it`) : found;
  }
  const module = await moduleOf(inquiry);
  const top = await symbolOf(inquiry, module, name);
  if (isAnswer(top)) return top;
  const declared = module.symbol(name);
  if (isAnswer(declared) && top.is("property") && top.is("getter") !== true)
    return unsure(`${top.evidence}; it is a field, and not a symbol of the file`);
  if (isAnswer(declared) && declared.holds === undefined && inquiry.place.name.endsWith(".go"))
    return unsure(`${top.evidence}; it is a method, and another file declares a ${name} of its own`);
  return memberAt(top, rest);
}

/** What a name means in the target: a parameter, an option or a member. In a file, it may be that of anything there. */
export async function slotsOf(inquiry: Inquiry, path: string[]): Promise<FoundSlot[]> {
  const { symbol, lines } = inquiry.target;
  if (symbol.length || lines || path.length === 0) {
    const entity = await entityOf(inquiry);
    return path.length ? required(slotsIn(entity, path)) : [entity];
  }
  const module = await moduleOf(inquiry);
  const [name = "", ...rest] = path;
  const top = module.symbol(name);
  if (!isAnswer(top) && rest.length) return required(slotsIn(top, rest));
  const { source, outline } =
    inquiry.place.kind === "file" ? await outlineOf(inquiry) : { source: undefined, outline: [] };
  // A script's variable may be called like an option that has another default.
  if (
    !isAnswer(top) &&
    !(
      source &&
      /\.[cm]?[jt]sx?$/.test(source.name) &&
      new RegExp(`(opt|conf)\\w*\\??\\.${escapeRegExp(name)}\\b`, "i").test(source.text)
    )
  )
    return [top];
  const owners = source?.text.includes(name)
    ? outline.filter(({ local, path }) => !local && path.length <= 2).map((each) => declared(module, each))
    : [];
  const slots = owners
    .map((owner) => (isAnswer(owner) ? owner : slotsIn(owner, path)))
    .flatMap((each) => (isAnswer(each) ? [] : each));
  if (!isAnswer(top)) return [top, ...slots];
  if (slots.length) return slots;
  if (!source?.text.includes(name)) return required<FoundSlot[]>(top);
  throw new Unknowable(
    `${cite(source, source.text.indexOf(name))}; it is not clear whose "${name}" is meant; write path#Symbol`,
  );
}
