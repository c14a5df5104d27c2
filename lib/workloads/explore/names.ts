import { TEST_DOMAIN } from "../../cases/script-schema.js";
import { RESERVED } from "./fragments.js";
import type { Sampler } from "./sampler.js";
import type { Style } from "./texts.js";

// Ids, domains, titles, tags and metadata. A faulty server may split an id or take it for a pattern, so a sign stands
// only between two tokens or after the last: whatever such an id then matches is still ours.

const JOINTS = [..."//\\::.-_ #?&=+,;|*%@'\"<>()[]{}$~!^\t\né", ..."::,%2F,%20,--,__,e\u0301,日誌,🎉".split(",")];
const ENDINGS = [
  ..."%%__*?/.\\ +112aéß",
  ..."10,-1,_1,_0,#1,:1,@2,/a,.md,.json,.v2,_chunk_0,[1], (2),e\u0301,ss".split(","),
];
const OPENINGS = ["zq2/", "https://example.com/", "zq2:", ..."._-#@ Ü", "007"];
const LONG_LENGTHS = [64, 100, 128, 200, 240];

/** Ids that are easily taken for each other. */
export interface Family {
  stem: string;
  /** The stem with an ending, with another sign in it, in another letter case, or cut short. */
  relative(): string;
}

export function familyOf(sampler: Sampler, odd: boolean): Family {
  const first = sampler.token();
  if (!odd)
    return {
      stem: first,
      relative: () => sampler.pick([`${first}1`, `${first}-2`, `${first}-21`, first.toUpperCase(), sampler.token()]),
    };
  const [opening, second] = [sampler.chance(0.3) ? sampler.deal(OPENINGS) : "", sampler.token()];
  const head = opening + first;
  const joined = (): string => head + sampler.deal(JOINTS) + second;
  const long = (): string => `${head}-`.padEnd(sampler.deal(LONG_LENGTHS) - 10, "archive-of-letters-") + second;
  const stem = sampler.pick([() => head, () => `${head}1`, joined, joined, joined, long])();
  const ended = (): string => stem + sampler.deal(ENDINGS);
  const wildcard = (): string =>
    stem.endsWith(second) ? head + sampler.pick([..."_%*?."]) + second : head + sampler.pick([..."_%*?"]);
  return {
    stem,
    relative: () => sampler.pick([ended, ended, ended, joined, wildcard, () => stem.toUpperCase(), () => head])(),
  };
}

/** The second domain of the bundled cases. A server that is not ours is given no further names to keep. */
const SECOND_DOMAIN = `${TEST_DOMAIN}-b`;

export function domainsOf(sampler: Sampler, count: number, odd: boolean): string[] {
  if (!odd) return [TEST_DOMAIN, SECOND_DOMAIN].slice(0, count);
  const joint = (): string =>
    sampler.pick(sampler.chance(0.5) ? [..."-_./:"] : JOINTS.filter((each) => !/\s/.test(each) || each === " "));
  const stem = `${TEST_DOMAIN}${joint()}zq`;
  const long = `${stem}-`.padEnd(70, "of-the-north-");
  const names = sampler.pick([
    [TEST_DOMAIN, stem, `${stem}${joint()}zq`],
    [stem, stem.replace("zq", "ZQ"), `${TEST_DOMAIN}${joint()}zq`],
    sampler.shuffled([..."-_./ "]).map((each) => `${TEST_DOMAIN}${each}zq`),
    [stem, stem + sampler.pick(ENDINGS), stem + sampler.pick(ENDINGS)],
    [`${stem}日`, `${stem}月`, stem],
    [`${long}zq1`, `${long}zq2`, TEST_DOMAIN],
  ]);
  return [...new Set(names)].slice(0, count);
}

/** An id that, behind the shorter of two domains, reads like another id behind the longer. */
export function straddlingId(id: string, [one = "", other = ""]: string[]): string[] {
  const [, joint, rest] = (other.startsWith(one) && /^(\S)(zq)$/.exec(other.slice(one.length))) || [];
  return joint && id.startsWith("zq") ? [`${rest}${joint}${id}`] : [];
}

export function titleOf(sampler: Sampler, { families }: Style): string {
  const token = sampler.token();
  const fragment = sampler.deal(families)(sampler).replace(/[§¶]/g, token);
  const long = `${token} `.padEnd(sampler.pick([51, 101, 201, 256, 300, 600]), "minutes of the meeting ");
  return sampler.pick([
    `${token} ${fragment}`,
    `${token}: ${fragment}`,
    `${token}${sampler.deal(JOINTS)}${token}`,
    `${token}${sampler.pick(ENDINGS)}`,
    ` ${token}`,
    `# ${token}`,
    long,
  ]);
}

/** Tags of which some are parts or near spellings of others. */
export function tagsOf(sampler: Sampler, odd: boolean): string[] {
  if (!odd) return ["north", "northwest", "open", "shut"];
  const stem = sampler.pick(["work", "ab", "été", "仓库", "x"]);
  const forms = [
    stem.toUpperCase(),
    `${stem},b`,
    `#${stem}`,
    `${stem}${sampler.deal(JOINTS)}b`,
    `${stem}${sampler.deal(JOINTS)}b`,
    stem + sampler.pick(ENDINGS),
    sampler.pick(RESERVED),
    stem.padEnd(120, "-tag"),
  ];
  return [stem, "b", ...sampler.shuffled(forms).slice(0, 3)];
}

/** A tag that is not this one, and that a careless filter matches it with. */
export const tagNear = (sampler: Sampler, tag: string): string =>
  sampler.pick([
    `${tag}*`,
    `${tag}%`,
    `${tag}s`,
    `#${tag}`,
    tag.toUpperCase(),
    ...["?", "_", ".", "*", ""].map((sign) => tag.replace(/(?<=.).$/su, sign)),
  ]);

/** Keys that a server may use itself get a token as their value, which names nothing of anybody else's. */
const OWN_KEYS = [
  "id",
  "source_id",
  "content",
  "text",
  "title",
  "domain",
  "user_id",
  "type",
  "tags",
  "hash",
  "data",
  "source",
];
const ODD_KEYS = [
  "a.b",
  "a b",
  "$a",
  "_a",
  "A",
  "a",
  "1",
  "é",
  "仓库",
  'a"b',
  "constructor",
  "version",
  "score",
  "created_at",
];
const VALUES = [
  0,
  -1,
  1.5,
  2 ** 53 - 1,
  true,
  false,
  null,
  "",
  " a ",
  "007",
  "true",
  "null",
  "[1]",
  '{"a":1}',
  "2024-02-29",
  "a,b",
  "é🎉\n",
];

export function metadataOf(sampler: Sampler, odd: boolean): Record<string, unknown> {
  if (!odd) return { owner: sampler.pick(["crew", "office"]), rank: sampler.between(1, 99) };
  const value = (depth: number): unknown =>
    depth && sampler.chance(0.4)
      ? sampler.pick([[], {}, [value(depth - 1), value(0)], { inner: value(depth - 1) }, "long ".repeat(500)])
      : sampler.pick(VALUES);
  const entry = (): [string, unknown] =>
    sampler.chance(0.3) ? [sampler.pick(OWN_KEYS), sampler.token()] : [sampler.pick(ODD_KEYS), value(2)];
  return Object.fromEntries(sampler.times(sampler.between(1, 4), entry));
}
