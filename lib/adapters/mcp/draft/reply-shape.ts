import { isPreviewOf } from "../../../checks/preview.js";
import { dataOf, type Reply, textOf } from "../../../contract/reply.js";
import { escapeRegExp } from "../../../input/template.js";
import { isRecord } from "../../../input/tidy.js";
import { valueAt } from "../../decode.js";
import type { Mapping } from "../../mapping-schema.js";
import type { Sample } from "../../sample.js";
import { resultPattern, spanOf, wrapperOf } from "./prose-shape.js";

export type Shape = Pick<Mapping, "items" | "columns" | "regex" | "fields" | "extract" | "snippets">;

interface Leaf {
  path: string[];
  value: unknown;
}

export function leavesOf(value: unknown, path: string[] = []): Leaf[] {
  if (typeof value !== "object" || value === null) return [{ path, value }];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...path, key]));
}

const isIndex = (key: string | undefined): boolean => /^\d+$/.test(key ?? "");
const pathText = (path: string[]): string => path.join(".") || ".";

/** A list of plain values is read whole. */
const fieldPath = (path: string[]): string => pathText(isIndex(path.at(-1)) ? path.slice(0, -1) : path);

const keyOf = ({ path }: Leaf): string => path.findLast((key) => !isIndex(key)) ?? "";

const isIdKey = (leaf: Leaf): boolean =>
  /(^|_|[a-z](?=I))(id|uuid|hash)s?$/i.test(keyOf(leaf)) &&
  !/^(session|user|request|project|agent|parent|collection|conversation)/i.test(keyOf(leaf)) &&
  ["string", "number"].includes(typeof leaf.value);

const isNameKey = (leaf: Leaf): boolean =>
  /^(permalink|slug|key|uri|path)$/i.test(keyOf(leaf)) && typeof leaf.value === "string";

/** A value that may be the sample's id. `shape` reads it from an acknowledgement, unless it is our own. */
export interface PossibleId {
  id: string;
  shape?: Shape;
}

/** What the sample may be called after a write, likeliest first. `ours` is the id that was sent, if one was. */
export function possibleIds(reply: Reply, ours: string | undefined): PossibleId[] {
  const [data, own] = [dataOf(reply), ours ? [{ id: ours }] : []];
  if (data === undefined) {
    const found = [...textOf(reply).matchAll(/(\b(?:id|uuid|hash|permalink)\b\W{1,5}?|#)(\w[\w/-]*)/gi)];
    const assigned = found.flatMap(([, lead = "", id = ""]) =>
      /\d/.test(id) && id !== ours
        ? { id, shape: { regex: `${escapeRegExp(lead)}(?<id>\\w[\\w/-]*)`, fields: {} } }
        : [],
    );
    const [uuid] = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/.exec(textOf(reply)) ?? [];
    const bare = uuid
      ? [{ id: uuid, shape: { regex: "(?<id>[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12})", fields: {} } }]
      : [];
    return [...assigned, ...own, ...bare];
  }
  const leaves = leavesOf(data).sort((a, b) => pathText(a.path).length - pathText(b.path).length);
  const read = (leaf: Leaf): PossibleId => ({ id: `${leaf.value}`, shape: { fields: { id: pathText(leaf.path) } } });
  const ids = leaves.filter(isIdKey);
  return ids.some(({ value }) => value === ours)
    ? own
    : [...ids.map(read), ...own, ...leaves.filter(isNameKey).map(read)];
}

/** What a read has shown of the sample. */
export interface Sighting {
  shape: Shape;
  /** The id beside the text, if there is one. */
  id?: string;
  /** `rewritten`: it holds the canary, and other words. */
  text: "whole" | "preview" | "rewritten";
  isJson: boolean;
}

/** What is looked for in a reply. `variable` are other texts in it that belong to this call alone. */
export interface Sought {
  sample: Sample;
  ids: string[];
  variable: string[];
  /** Whether the reply may list several documents. */
  lists: boolean;
}

function inProse(text: string, { sample, ids, variable, lists }: Sought): Sighting | undefined {
  const { content, canary, title } = sample;
  // A search may list titles alone, and leave the text to a fetch.
  const titleAt = lists ? text.indexOf(title) : -1;
  const span =
    spanOf(text, content, canary) ?? (titleAt >= 0 && ([titleAt, titleAt + title.length] as [number, number]));
  if (!span) return undefined;
  const kind = text.includes(content) ? "whole" : "preview";
  if (!lists && kind === "whole") {
    const extract = text === content ? undefined : { text: wrapperOf(text, content, [...variable, ...ids]) };
    return { shape: { fields: { text: "." }, extract }, text: kind, isJson: false };
  }
  const labelled = /\b(?:id|uuid|hash)\b\W{1,5}(\w[\w-]*)/i.exec(text)?.[1];
  const id = ids.find((each) => text.includes(each)) ?? (/\d/.test(labelled ?? "") ? labelled : undefined);
  const { regex, whole } = resultPattern(text, span, id, [...variable, canary]);
  // A pattern that reads one line cannot be trusted with the whole of a text.
  return {
    shape: { regex, fields: {}, snippets: !whole || kind === "preview" || undefined },
    id,
    text: kind,
    isJson: false,
  };
}

/** How to read a reply, learnt from where the sample stands in it. Nothing if it is not there. */
export function findSample(reply: Reply, sought: Sought): Sighting | undefined {
  const { sample, ids, variable, lists } = sought;
  const { content, canary, title } = sample;
  const data = dataOf(reply);
  if (data === undefined) return inProse(textOf(reply), sought);
  const leaves = leavesOf(data);
  const text =
    leaves.find(({ value }) => value === content) ??
    leaves.find(({ value }) => `${value}`.includes(content)) ??
    leaves.find(
      (leaf) => `${leaf.value}`.includes(canary) && leaf.value !== canary && !/query|message|error/i.test(keyOf(leaf)),
    ) ??
    // A search may list titles alone, and leave the text to a fetch.
    leaves.find(({ value }) => lists && value === title);
  if (!text) return undefined;
  const shown = `${text.value}`;
  const kind = shown.includes(content)
    ? "whole"
    : isPreviewOf(content, shown) || shown === title
      ? "preview"
      : "rewritten";
  const isWrapped = kind === "whole" && shown !== content;

  const row = text.path.findIndex(
    (key, i) => isIndex(key) && isRecord(valueAt(data, pathText(text.path.slice(0, i + 1)))),
  );
  if (isWrapped && lists && row < 0) {
    const prose = isIndex(text.path.at(-1)) ? undefined : inProse(shown, sought);
    if (prose) return { ...prose, shape: { items: pathText(text.path), ...prose.shape } };
    const regex = wrapperOf(shown, content, variable, "(?<text>").replace(/\$$/, "(?![^])");
    return { shape: { items: pathText(text.path.slice(0, -1)), regex, fields: {} }, text: kind, isJson: false };
  }
  const prefix = text.path.slice(0, row + 1);
  const near = leaves.filter(({ path }) => prefix.every((key, i) => path[i] === key));
  const withId = (isIt: (value: string, id: string) => boolean): Leaf | undefined =>
    ids.flatMap((id) => near.filter(({ value }) => isIt(`${value}`, id)))[0];
  const id =
    withId((value, each) => value === each) ??
    withId((value, each) => each.length > 20 && value.includes(each)) ??
    near.find(isIdKey);
  const known = ids.find((each) => `${id?.value}` === each || (each.length > 20 && `${id?.value}`.includes(each)));
  const found: Record<string, Leaf | undefined> = {
    ...{ id, text },
    title: near.find((leaf) => leaf.value === title && /title/i.test(keyOf(leaf))),
  };
  const fields = Object.fromEntries(
    Object.entries(found).flatMap(([field, leaf]) => (leaf ? [[field, fieldPath(leaf.path.slice(row + 1))]] : [])),
  );
  const extract = {
    ...(isWrapped && { text: wrapperOf(shown, content, [...variable, ...ids]) }),
    ...(known && `${id?.value}` !== known && { id: wrapperOf(`${id?.value}`, known, variable) }),
  };
  const isColumn = isIndex(text.path.at(-1)) && isIndex(id?.path.at(-1) ?? "0");
  const list =
    row >= 0 ? { items: pathText(text.path.slice(0, row)) } : isColumn ? { columns: true } : lists && { items: "." };
  const shape = { ...list, fields, extract, snippets: kind === "preview" || undefined };
  return { shape, id: known ?? (id && `${id.value}`), text: kind, isJson: true };
}

const NOT_THERE =
  /not.?found|no such|(does not|doesn't) exist|ENOENT|no \w+( \w+)? (found|match\w*)|no results?|nothing|unknown/i;

/** Whether a reply is empty, or is short and says that nothing was found. */
export function saysNothing(reply: Reply): boolean {
  const text = textOf(reply).trim();
  return !text || (text.length < 400 && NOT_THERE.test(text));
}

/** A pattern for a reply that says "not there". It leaves out what belongs to this call: `variable`, paths and figures. */
export function missingPattern(reply: Reply, variable: string[]): string | undefined {
  const text = variable.reduce((each, value) => each.replaceAll(value, "\0"), textOf(reply));
  if (!text.trim()) return "^$";
  const parts = text.split(/[^\s"'`]*(?:\0|[/\\]\w|\d)[^\s"'`]*/);
  const literal = (part: string): string => escapeRegExp(part).replace(/\s+/g, "\\s+");
  const [first = ""] = parts;
  const said = NOT_THERE.exec(text);
  if (said && said.index + said[0].length <= first.length) return `^${literal(text.slice(0, said.index) + said[0])}`;
  if (said) return `^${literal(first.slice(0, 60))}[^]{0,400}?${literal(said[0])}`;
  // With no such words, its beginning may be that of every error, so only the whole reply tells it from the others.
  return /\p{L}{2}/u.test(parts.join("")) ? `^${parts.map(literal).join("\\S+")}$` : undefined;
}
