import { printable } from "../../system/plain-text.js";
import type { Batch } from "./query.js";

/** How many rows are held back at first: most results are then printed whole or not at all, in columns that fit. */
const FIRST_ROWS = 5000;

async function* withLongFirst(batches: AsyncIterable<Batch>): AsyncGenerator<Batch> {
  let first: Batch | undefined = { columns: [], rows: [] };
  for await (const batch of batches) {
    if (!first) {
      if (batch.rows.length) yield batch;
      continue;
    }
    first = { columns: batch.columns, rows: [...first.rows, ...batch.rows] };
    if (first.rows.length < FIRST_ROWS) continue;
    yield first;
    first = undefined;
  }
  if (first) yield first;
}

/** One JSON array, with a row on each line. */
export async function* jsonRows(batches: AsyncIterable<Batch>): AsyncGenerator<string> {
  let opened = false;
  for await (const { columns, rows } of withLongFirst(batches)) {
    if (!rows.length) continue;
    const lines = rows.map((row) => JSON.stringify(Object.fromEntries(columns.map((name, i) => [name, row[i]]))));
    yield `${opened ? "," : "["}\n  ${lines.join(",\n  ")}`;
    opened = true;
  }
  yield opened ? "\n]\n" : "[]\n";
}

const cellOf = (value: unknown): string =>
  printable(typeof value === "string" ? value : value === null ? "NULL" : JSON.stringify(value))
    .replaceAll("\n", "\\n")
    .replaceAll("\t", "\\t");

/** Columns of text under their names, with numbers to the right. */
export async function* tableRows(batches: AsyncIterable<Batch>): AsyncGenerator<string> {
  let pads: ((cell: string) => string)[] | undefined;
  for await (const { columns, rows } of withLongFirst(batches)) {
    const cells = (pads ? rows : [columns, ...rows]).map((row) => row.map(cellOf));
    pads ??= columns.map((_, i) => {
      const width = Math.max(...cells.map((row) => row[i]?.length ?? 0));
      return rows.some((row) => typeof row[i] === "number")
        ? (cell) => cell.padStart(width)
        : (cell) => cell.padEnd(width);
    });
    const lines = cells.map((row) => row.map((cell, i) => pads?.[i]?.(cell)).join("  "));
    yield lines.map((line) => `${line.trimEnd()}\n`).join("");
  }
}
