import type { Document } from "../../../contract/document.js";
import { dataOf, type Reply, textOf } from "../../../contract/reply.js";
import { escapeRegExp } from "../../../input/template.js";
import { isRecord } from "../../../input/tidy.js";
import { valueAt } from "../../decode.js";
import type { Mapping } from "../../mapping-schema.js";

export type Shape = Pick<Mapping, "items" | "columns" | "regex" | "fields">;

interface Leaf {
  path: string[];
  value: unknown;
}

function leavesOf(value: unknown, path: string[] = []): Leaf[] {
  if (typeof value !== "object" || value === null) return [{ path, value }];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...path, key]));
}

const isIndex = (key: string | undefined): boolean => /^\d+$/.test(key ?? "");
const pathText = (path: string[]): string => path.join(".") || ".";

/** A list of plain values is read whole. */
const fieldPath = (path: string[]): string => pathText(isIndex(path.at(-1)) ? path.slice(0, -1) : path);

const isIdKey = ({ path }: Leaf): boolean =>
  /(^|_|[a-z](?=I))(id|uuid|hash)s?$/i.test(path.findLast((key) => !isIndex(key)) ?? "");

/** Where an acknowledgement has an id that the server made up. */
export function assignedId(reply: Reply, ours: string): { id: string; shape: Shape } | undefined {
  const data = dataOf(reply);
  if (data === undefined) {
    const [, lead = "", id] = /(\b(?:id|uuid|hash)\W{1,3})([\w-]*\d[\w-]*)/i.exec(textOf(reply)) ?? [];
    return id && id !== ours ? { id, shape: { regex: `${escapeRegExp(lead)}(?<id>[\\w-]+)`, fields: {} } } : undefined;
  }
  const ids = leavesOf(data).filter((leaf) => isIdKey(leaf) && ["string", "number"].includes(typeof leaf.value));
  const [leaf] = ids.sort((a, b) => pathText(a.path).length - pathText(b.path).length);
  return leaf && !ids.some(({ value }) => value === ours)
    ? { id: `${leaf.value}`, shape: { fields: { id: pathText(leaf.path) } } }
    : undefined;
}

function proseShape(text: string, { content }: Document, id: string): Shape | undefined {
  if (text.trim() === content) return { fields: { text: "." } };
  const [idAt, contentAt] = [text.lastIndexOf(id, text.indexOf(content)), text.indexOf(content)];
  if (contentAt < 0 || idAt < 0) return undefined;
  const between = escapeRegExp(text.slice(idAt + id.length, contentAt))
    .replace(/\d+/g, "\\d+")
    .replaceAll("\n", "\\n");
  return { regex: `(?<id>[\\w.-]+)${between}(?<text>.+)`, fields: {} };
}

/** How to read a reply, learnt from where a known document stands in it. Nothing if the document is not there. */
export function shapeOf(reply: Reply, document: Document, id: string, canary: string): Shape | undefined {
  const data = dataOf(reply);
  if (data === undefined) return proseShape(textOf(reply), document, id);
  const leaves = leavesOf(data);
  // The canary alone may be the server's echo of the query.
  const text =
    leaves.find(({ value }) => `${value}`.includes(document.content)) ??
    leaves.find(({ value }) => `${value}`.includes(canary) && value !== canary);
  if (!text) return undefined;

  const row = text.path.findIndex(
    (key, i) => isIndex(key) && isRecord(valueAt(data, pathText(text.path.slice(0, i + 1)))),
  );
  const prefix = text.path.slice(0, row + 1);
  const near = leaves.filter(({ path }) => prefix.every((key, i) => path[i] === key));
  const found: Record<string, Leaf | undefined> = {
    id: near.find(({ value }) => `${value}` === id) ?? near.find(isIdKey),
    text,
    title: near.find(({ value }) => value === document.title),
    version: near.find(({ path, value }) => path.at(-1) === "version" && value === document.version),
  };
  const fields = Object.fromEntries(
    Object.entries(found).flatMap(([field, leaf]) => (leaf ? [[field, fieldPath(leaf.path.slice(row + 1))]] : [])),
  );
  if (row >= 0) return { items: pathText(text.path.slice(0, row)), fields };
  return isIndex(text.path.at(-1)) && isIndex(found.id?.path.at(-1) ?? "0") ? { columns: true, fields } : { fields };
}

/** A pattern for the reply that a server gives when `subject` is not there: its start, up to the subject. */
export function missingPattern(reply: Reply, subject: string): string | undefined {
  const [before = "", ...after] = textOf(reply).split(subject);
  const literal = (text = ""): string => escapeRegExp(text.slice(0, 80)).replace(/\s+/g, "\\s+");
  const end = after.at(-1) ?? "";
  if (!(before + end).trim()) return after.length ? undefined : "^$";
  return `^${literal(before)}${after.length ? `[^]*${literal(end)}` : ""}`;
}
