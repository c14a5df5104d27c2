import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, type Node, parseDocument, type YAMLError } from "yaml";
import type { z } from "zod";
import { messageOf, UsageError } from "./errors.js";
import { describeIssue, issuesOf } from "./issues.js";
import { LIMITS } from "./limits.js";
import { nearest, suggest } from "./suggest.js";
import { readTextFile } from "./text-file.js";
import { isRecord, looseKey, type Path, tidy } from "./tidy.js";

export interface ParseOptions {
  /** Parse only the part of the file at this path. */
  at?: Path;
  /** Receives extra keys as warnings. Without it they are refused, as a misspelt key always is. */
  warn?: (warning: string) => void;
}

/** A parsed YAML (or JSON) file that still knows where each value stood. */
export interface YamlSource {
  name: string;
  text: string;
  value: unknown;
  /** `file:line:column` of the value at `path`, or of its nearest parent. */
  locate(path: Path): string;
  /** Throws a `UsageError` with one located line for each problem. */
  parse<T extends z.ZodType>(schema: T, options?: ParseOptions): z.output<T>;
}

const HINTS: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "indent with spaces, not tabs",
  DUPLICATE_KEY: "this key stands twice; keep one",
  MULTIPLE_DOCS: "the file holds several YAML documents; keep one to a file",
  BLOCK_AS_IMPLICIT_KEY: 'text that contains ": " must be in quotes',
  RESOURCE_EXHAUSTION: `values are nested deeper than the limit of ${LIMITS.yamlDepth}`,
};

function deeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => deeperThan(item, depth - 1));
}

function valueAt(value: unknown, path: Path): unknown {
  return path.reduce((parent: unknown, part) => {
    if (Array.isArray(parent)) return parent[Number(part)];
    if (!isRecord(parent)) return undefined;
    const key = String(part);
    return parent[key] ?? Object.entries(parent).find(([each]) => looseKey(each) === looseKey(key))?.[1];
  }, value);
}

export function parseYaml(text: string, name: string): YamlSource {
  const lines = new LineCounter();
  // Neither a Markdown fence around the whole file nor a closing `---` is meant as YAML. Line numbers are kept.
  const body = text.replace(/^(\s*)```\w*(\n.*\n)```\s*$/s, "$1$2").replace(/\n---\s*$/, "\n");
  const document = parseDocument(body, { lineCounter: lines, prettyErrors: false, merge: true, logLevel: "error" });
  const position = (offset: number): string => {
    const { line, col } = lines.linePos(offset);
    return `${name}:${Math.max(line, 1)}:${Math.max(col, 1)}`;
  };
  const [broken] = document.errors;
  const pasted = /^ *(?:[\w-]+:|-)?\u00a0/m.exec(body);
  if (pasted && (broken || !isMap(document.contents))) {
    throw new UsageError(
      `${position(pasted.index + pasted[0].length - 1)}: this is a no-break space; replace it with an ordinary one`,
    );
  }
  if (broken) throw new UsageError(`${position(broken.pos[0])}: ${HINTS[broken.code] ?? broken.message}`);

  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: LIMITS.yamlAliases });
  } catch (error) {
    const excessive = /Excessive alias/.test(messageOf(error));
    throw new UsageError(
      `${name}: ${excessive ? `aliases expand past the limit of ${LIMITS.yamlAliases}` : messageOf(error)}`,
    );
  }
  if (deeperThan(value, LIMITS.yamlDepth)) throw new UsageError(`${name}: ${HINTS.RESOURCE_EXHAUSTION}`);

  function find(path: Path): { node: unknown; offset: number } {
    let node: unknown = document.contents;
    let offset = document.contents?.range[0] ?? 0;
    for (const part of path) {
      if (isAlias(node)) node = node.resolve(document);
      let anchor: unknown;
      if (isMap(node)) {
        const pair =
          node.items.find(({ key }) => String(key) === part) ??
          node.items.find(({ key }) => looseKey(String(key)) === looseKey(String(part)));
        [anchor, node] = [pair?.key, pair?.value];
      } else {
        anchor = node = isSeq(node) ? node.items[Number(part)] : undefined;
      }
      if (isNode(anchor)) offset = (anchor as Node).range?.[0] ?? offset;
    }
    return { node, offset };
  }
  const locate = (path: Path): string => position(find(path).offset);

  function parse<T extends z.ZodType>(schema: T, { at = [], warn }: ParseOptions = {}): z.output<T> {
    const problems: string[] = [];
    const tidied = tidy(schema, valueAt(value, at), at, {
      typedAt(path) {
        const { node } = find(path);
        return isScalar(node) ? node.source : undefined;
      },
      unknownKey(path, key, known) {
        const problem = `${locate([...path, key])}: unknown key "${key}"; ${suggest(key, known)}`;
        const misspelt = nearest(key, known).some((meant) => valueAt(value, [...path, meant]) === undefined);
        if (warn && !misspelt) warn(`${locate([...path, key])}: unknown key "${key}"`);
        else problems.push(problem);
      },
      repeatedKey: (path, key, meant) => problems.push(`${locate([...path, key])}: "${meant}" stands twice; keep one`),
    });
    const result = schema.safeParse(tidied, { reportInput: true });
    // A misspelt key also makes the right one missing; one line says it better than two.
    if (problems.length) throw new UsageError(problems.slice(0, 10).join("\n"));
    if (result.success) return result.data;
    const issues = issuesOf(result.error).map((issue) => `${locate([...at, ...issue.path])}: ${describeIssue(issue)}`);
    throw new UsageError(issues.slice(0, 10).join("\n"));
  }

  return { name, text, value, locate, parse };
}

export const readYaml = (path: string): YamlSource => parseYaml(readTextFile(path), path);

/** Runs `work`, and puts the line of `path` before a `UsageError` that has no line of its own. */
export function locatedAt<T>(source: YamlSource, path: Path, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof UsageError) || /^\S+:\d+:\d+:/.test(error.message)) throw error;
    throw new UsageError(`${source.locate(path)}: ${error.message}`);
  }
}
