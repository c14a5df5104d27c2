import { UsageError } from "../../input/errors.js";
import { allOf, isAnswer, no, type Truth, unsure, yes } from "../answer.js";
import { entityOf } from "../code/entity.js";
import type { Entity } from "../code/language.js";
import { entryNames, memberOrEntry } from "../code/literal-member.js";
import type { Probe } from "./probe.js";

/** No member is called so, and to ask for it shows whether there may be members that are not listed. */
const NO_NAME = "\n";
const SORT = /^((?:(?:public|static|optional|required) )?(?:members|methods|fields)): */;

interface Claimed {
  sort: string;
  count: number;
  /** Empty where only the count is claimed. */
  names: string[];
}

function parse(text: string): Claimed {
  const sort = SORT.exec(text)?.[1] ?? "members";
  const list = text.replace(SORT, "");
  if (/^\d{1,3}$/.test(list)) return { sort, count: Number(list), names: [] };
  const names = [...new Set(list.split(/\s*,\s*/).map((name) => name.replace(/^(["'])(.*)\1$/, "$2")))];
  if (names.every((name) => /^[\p{L}\p{N}_$#./-]+$/u.test(name))) return { sort, count: names.length, names };
  throw new UsageError('"only-members" takes a count or names, such as: methods: Get, Set');
}

const not = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);

function isOfSort(member: Entity, sort: string): Truth {
  const isField = (): Truth => (member.is("getter") ? undefined : not(member.is("method")));
  return allOf([
    sort.endsWith("methods") ? member.is("method") : sort.endsWith("fields") ? isField() : true,
    !sort.startsWith("public") || member.is("public"),
    !sort.startsWith("static") || member.is("static"),
    !sort.startsWith("optional") || member.optional,
    !sort.startsWith("required") || not(member.optional),
  ]);
}

/** People may or may not count what is inherited, private or static, or a class's methods among its "members". */
function surelyCounts(owner: Entity, member: Entity, name: string, sort: string): boolean {
  const regions = member.regions();
  const isWithin = owner
    .regions()
    .some(({ source, start, end }) =>
      regions.some((each) => each.source === source && each.start >= start && each.start < end),
    );
  const isSet = owner.is("interface") || (owner.is("struct") && sort === "fields");
  const isAside = owner.is("enum")
    ? member.is("method") || member.is("getter")
    : member.is("static") && !sort.startsWith("static");
  return (
    (isWithin || regions.length === 0) &&
    (isSet || (!/^[_#]/.test(name) && !member.is("private") && !member.is("protected"))) &&
    !isAside &&
    !(sort === "members" && member.is("method") && !owner.is("interface"))
  );
}

/** That a type or a literal has these members and no others. */
export const onlyMembers: Probe = {
  says: ["has exactly", "does not have exactly"],
  expects: "a count, or names",
  normalise: (text) => JSON.stringify(parse(text)),
  async run(inquiry) {
    const { sort, count, names } = parse(inquiry.argument);
    const owner = await entityOf(inquiry);
    const all = entryNames(owner) ?? owner.memberNames?.();
    if (!all) return unsure(`${owner.evidence}; its members cannot be listed`);
    const listed = names.map((name) => memberOrEntry(owner, name));
    const absent = listed.filter(isAnswer).find(({ holds }) => holds === false);
    if (absent) return absent;
    const found = [...new Set([...all, ...names])].flatMap((name) => {
      const member = memberOrEntry(owner, name);
      const fits = isAnswer(member) ? undefined : isOfSort(member, sort);
      const isSure = fits === true && !isAnswer(member) && surelyCounts(owner, member, name, sort);
      return fits === false ? [] : [{ name, fits, isSure }];
    });
    const shown = found.slice(0, 40).map(({ name }) => name);
    const evidence = `${owner.evidence}; its ${sort} are: ${shown.join(", ") || "none"}`;
    const sure = found.filter(({ isSure }) => isSure);
    if (names.length ? sure.some(({ name }) => !names.includes(name)) : sure.length > count) return no(evidence);
    if (names.some((name) => !found.some((each) => each.name === name)))
      return sort.includes(" ") ? no(evidence) : unsure(evidence);
    const rest = memberOrEntry(owner, NO_NAME);
    if (!isAnswer(rest) || rest.holds !== false) return unsure(`${evidence}; there may be more`);
    if (found.length < count) return sort === "members" || owner.is("struct") ? no(evidence) : unsure(evidence);
    return found.length === count && found.every(({ fits }) => fits)
      ? yes(evidence)
      : unsure(`${evidence}; it is not clear which of them count`);
  },
};
