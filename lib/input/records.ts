import { extname } from "node:path";
import { pipeline, Readable } from "node:stream";
import { JSONParser, TokenType } from "@streamparser/json";
import { CsvError, parse } from "csv-parse";
import type { z } from "zod";
import { messageOf, UsageError } from "./errors.js";
import { describeIssue, issuesOf } from "./issues.js";
import { LIMITS } from "./limits.js";
import { streamLines, streamText } from "./text-file.js";
import { isRecord } from "./tidy.js";

/** A line of JSONL, an entry of a JSON list, or a row of a table. */
export interface FileRecord {
  /** `file:line` */
  at: string;
  fields: Record<string, unknown>;
}

/** Finds the header among a table's first rows, which may also hold a title. */
export interface Header {
  /** How many of the cells are names of columns that the caller knows. */
  known(cells: string[]): number;
  /** Completes "name the columns …". */
  needs: string;
}

const ANY_HEADER: Header = { known: ({ length }) => length, needs: "in the first row" };

function located(at: string, fields: unknown): FileRecord {
  if (!isRecord(fields)) throw new UsageError(`${at}: this is not a JSON object such as {"id": …}`);
  return { at, fields };
}

async function* jsonLines(path: string): AsyncGenerator<FileRecord> {
  for await (const { line, text } of streamLines(path, LIMITS.collectionFileBytes)) {
    // Files that were joined have a byte order mark in the middle, which `trim` removes.
    const json = text.trim();
    let value: unknown;
    try {
      value = json ? JSON.parse(json) : undefined;
    } catch (error) {
      throw new UsageError(`${path}:${line}: this line is not JSON (${messageOf(error)})`);
    }
    if (json) yield located(`${path}:${line}`, value);
  }
}

async function* jsonList(path: string): AsyncGenerator<FileRecord> {
  const parser = new JSONParser({ paths: ["$.*"], keepStack: false });
  const ready: FileRecord[] = [];
  let [line, isOpen] = [1, false];
  let start: number | undefined;
  parser.onToken = ({ token }) => {
    if (!isOpen && token !== TokenType.LEFT_BRACKET)
      throw new UsageError(`${path}:${line}: this is not a JSON list; name a file of one object on each line .jsonl`);
    isOpen = true;
    if (token === TokenType.LEFT_BRACE) start ??= line;
  };
  parser.onValue = ({ value }) => {
    ready.push(located(`${path}:${start ?? line}`, value));
    start = undefined;
  };
  for await (const chunk of streamText(path, LIMITS.datasetFileBytes)) {
    try {
      for (const [index, part] of chunk.parts.entries()) {
        line = chunk.line + index;
        parser.write(index < chunk.parts.length - 1 ? `${part}\n` : part);
      }
    } catch (error) {
      if (error instanceof UsageError) throw error;
      throw new UsageError(`${path}:${line}: this is not JSON (${messageOf(error).replace(/ (at|in state) .*/s, "")})`);
    }
    yield* ready.splice(0);
  }
  if (isOpen && !parser.isEnded) throw new UsageError(`${path}:${line}: the file ends before its list does`);
}

const DELIMITERS = [",", ";", "\t", "|"];
const MOST_TITLE_LINES = 20;

/** The delimiter by which a line is a header, if it is one. */
function delimiterOf(text: string, { known }: Header): string | undefined {
  const counts = DELIMITERS.map((delimiter) => known(text.split(delimiter)));
  return Math.max(...counts) >= 2 ? DELIMITERS[counts.indexOf(Math.max(...counts))] : undefined;
}

async function* tableRows(path: string, header: Header): AsyncGenerator<FileRecord> {
  const lines = streamLines(path, LIMITS.collectionFileBytes);
  let first = await lines.next();
  const opening = first.done ? "" : first.value.text.slice(0, 100);
  while (!first.done && first.value.line <= MOST_TITLE_LINES && !delimiterOf(first.value.text, header))
    first = await lines.next();
  const delimiter = !first.done && delimiterOf(first.value.text, header);
  if (first.done || !delimiter) {
    await lines.return(undefined);
    throw new UsageError(
      `${path}:1: no row has two known column names; the first is "${opening}". Name the columns ${header.needs}`,
    );
  }

  const { line: headerLine, text: headerText } = first.value;
  async function* rest(): AsyncGenerator<string> {
    yield `${headerText}\n`;
    for await (const { text } of lines) yield `${text}\n`;
  }
  // The parser runs ahead of its reader, so each row is given its line as it is parsed.
  let line = headerLine;
  const parser = parse({
    ...{ delimiter, relax_column_count: true, relax_quotes: true },
    on_record(cells, { lines: count }) {
      const at = `${path}:${line}`;
      line = headerLine + count;
      return [at, ...cells];
    },
  });
  let names: string[] | undefined;
  try {
    for await (const row of pipeline(Readable.from(rest()), parser, () => {})) {
      const [at = "", ...cells] = (row as string[]).map((cell) => cell.trim());
      const filled = cells.findLastIndex(Boolean) + 1;
      if (!names) names = cells;
      else if (filled > names.length)
        throw new UsageError(
          `${at}: this row has ${filled} cells and the header has ${names.length}; put a text with "${delimiter}" in quotes`,
        );
      else if (filled && `${cells}` !== `${names}`)
        yield { at, fields: Object.fromEntries(names.map((name, index) => [name, cells[index] ?? ""])) };
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const problem = error.code === "CSV_QUOTE_NOT_CLOSED" ? "a quote opens here and is never closed" : error.message;
    throw new UsageError(`${path}:${line}: ${problem}`);
  }
}

const READERS: Record<string, (path: string, header: Header) => AsyncGenerator<FileRecord>> = {
  ".jsonl": jsonLines,
  ".ndjson": jsonLines,
  ".json": jsonList,
  ".csv": tableRows,
  ".tsv": tableRows,
};

export const isRecordFile = (path: string): boolean => extname(path).toLowerCase() in READERS;

/** Streams a file's records. Its extension says how it is read. */
export function readRecords(path: string, header: Header = ANY_HEADER): AsyncGenerator<FileRecord> {
  const read = READERS[extname(path).toLowerCase()];
  if (!read) throw new UsageError(`${path}: the name has to end in one of ${Object.keys(READERS).join(", ")}`);
  return read(path, header);
}

export function parseRecord<T>({ at, fields }: FileRecord, schema: z.ZodType<T>): T {
  const parsed = schema.safeParse(fields, { reportInput: true });
  if (!parsed.success)
    throw new UsageError(`${at}: ${issuesOf(parsed.error).slice(0, 3).map(describeIssue).join("; ")}`);
  return parsed.data;
}
