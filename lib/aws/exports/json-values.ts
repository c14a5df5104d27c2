import type { DuckDBValueConverter, Json } from "@duckdb/node-api";

export type DuckDb = typeof import("@duckdb/node-api");

/** A number where a double holds it exactly, and else its digits as text. */
function exact(digits: string): number | string {
  const plain = digits.includes(".") ? digits.replace(/\.?0+$/, "") : digits;
  const short = plain.replace(/\D/g, "").replace(/^0+/, "").length <= 15;
  return short || (Number.isSafeInteger(Number(plain)) && !plain.includes(".")) ? Number(plain) : digits;
}

/** `2026-12-25 13:08:08.5` as `2026-12-25T13:08:08.500Z`, the form that records use. The session's zone is UTC. */
const iso = (text: string): string =>
  text.replace(/^(\S+) ([\d:]+)(?:\.(\d+))?$/, (_, day, time, part = "") => `${day}T${time}.${part.padEnd(3, "0")}Z`);

/** DuckDB's own conversion gives every count as text, and times in the zone of the machine. */
export function jsonValues(duckdb: DuckDb): DuckDBValueConverter<Json> {
  const { DuckDBTypeId: Id, DuckDBTimestampValue, DuckDBTimestampTZValue, JsonDuckDBValueConverter } = duckdb;
  const times = new Set([Id.TIMESTAMP, Id.TIMESTAMP_S, Id.TIMESTAMP_MS, Id.TIMESTAMP_NS]);
  return (value, type, nested) => {
    if (value === null) return null;
    if (typeof value === "bigint" || type.typeId === Id.DECIMAL) return exact(`${value}`);
    if (value instanceof DuckDBTimestampTZValue) return iso(`${new DuckDBTimestampValue(value.micros)}`);
    if (times.has(type.typeId)) return iso(`${value}`);
    if (type.typeId === Id.INTERVAL) return `${value}`;
    return JsonDuckDBValueConverter(value, type, nested);
  };
}
