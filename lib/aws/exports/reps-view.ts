import { type ColumnType, type Fields, mapFields, REP_COLUMNS } from "./columns.js";

export const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;

const structOf = (fields: Fields, of: (type: ColumnType) => string): string =>
  `STRUCT(${mapFields(fields, (name, type) => `"${name}" ${of(type)}`).join(", ")})`;

function typeOf(type: ColumnType): string {
  if (typeof type === "object") return structOf(type, typeOf);
  return { text: "VARCHAR", integer: "BIGINT", real: "DOUBLE", time: "TIMESTAMP", texts: "VARCHAR[]" }[type];
}

/** A value in DynamoDB JSON. `{"NULL": true}` has none of these fields, and so reads as null. */
function attributeOf(type: ColumnType): string {
  if (typeof type === "object") return `STRUCT(M ${structOf(type, attributeOf)})`;
  if (type === "texts") return "STRUCT(L STRUCT(S VARCHAR)[])";
  return type === "integer" || type === "real" ? "STRUCT(N VARCHAR)" : "STRUCT(S VARCHAR)";
}

function valueAt(path: string, type: ColumnType): string {
  if (type === "text") return `${path}.S`;
  if (type === "texts") return `[x.S FOR x IN ${path}.L]`;
  // DuckDB may convert before it filters, and other kinds of item may use a name in another way.
  if (typeof type !== "object") return `TRY_CAST(${path}.${type === "time" ? "S" : "N"} AS ${typeOf(type)})`;
  const fields = mapFields(type, (name, each) => `"${name}": ${valueAt(`${path}.M."${name}"`, each)}`);
  return `CASE WHEN ${path}.M IS NOT NULL THEN {${fields.join(", ")}} END`;
}

/**
 * Left on, `auto_detect` samples the files although the columns are given, which takes far longer than the query.
 * An item has at most 400 KB, and each thread's buffer is sized for the longest line allowed.
 */
function readJson(files: string[], columns: Fields, of: (type: ColumnType) => string): string {
  const paths = files.map((file) => literal(file.replace(/[*?[]/g, "[$&]")));
  const types = mapFields(columns, (name, type) => `"${name}": ${literal(of(type))}`);
  return `read_json([${paths.join(", ")}], columns = {${types.join(", ")}}, format = 'newline_delimited',
    records = true, auto_detect = false, hive_partitioning = false, maximum_object_size = ${4 * 1024 * 1024})`;
}

const NO_REPS = `SELECT ${mapFields(REP_COLUMNS, (name, type) => `NULL::${typeOf(type)} AS "${name}"`).join(", ")} LIMIT 0`;

/** The query behind `reps`, over a file with one record on each line. */
export const repsOfRecords = (file: string): string => `FROM ${readJson([file], REP_COLUMNS, typeOf)}`;

function repsOfItems(files: string[]): string {
  const columns = mapFields(REP_COLUMNS, (name, type) => `${valueAt(`Item."${name}"`, type)} AS "${name}"`);
  const items = readJson(files, { Item: REP_COLUMNS }, () => structOf(REP_COLUMNS, attributeOf));
  return `SELECT ${columns.join(", ")} FROM ${items} WHERE Item.kind.S = 'rep'`;
}

/**
 * The query behind `reps`, over the data files of each export, newest first. Where exports overlap, the store's own
 * rule picks the row: a later epoch replaces an earlier one, and only an error is ever replaced.
 */
export function repsOfExports(exports: string[][]): string {
  const each = exports.filter((files) => files.length).map(repsOfItems);
  if (each.length < 2) return each[0] ?? NO_REPS;
  const all = each.map((reps, age) => `SELECT *, ${age} AS age FROM (${reps})`).join(" UNION ALL ");
  return `SELECT * EXCLUDE (age) FROM (${all})
    QUALIFY row_number() OVER (PARTITION BY run_id, test_id, rep ORDER BY epoch DESC, outcome = 'error', age) = 1`;
}
