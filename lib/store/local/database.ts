import Database from "libsql";
import { UsageError } from "../../input/errors.js";
import { checkFormat, FORMAT } from "../format.js";

/** Each table keeps a record whole in `document`; the other columns are there to find it by. */
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS runs (run_id TEXT PRIMARY KEY, position TEXT NOT NULL, revision INTEGER NOT NULL, document TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS runs_by_start ON runs (position);
  CREATE TABLE IF NOT EXISTS spent (run_id TEXT PRIMARY KEY, tokens INTEGER NOT NULL, cost REAL NOT NULL);
  CREATE TABLE IF NOT EXISTS attempts (
    run_id TEXT, test_id TEXT, rep INTEGER, revision INTEGER NOT NULL, written INTEGER NOT NULL, document TEXT NOT NULL,
    PRIMARY KEY (run_id, test_id, rep)) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS reps (
    run_id TEXT, test_id TEXT, rep INTEGER, outcome TEXT NOT NULL, epoch INTEGER NOT NULL, document TEXT NOT NULL,
    PRIMARY KEY (run_id, test_id, rep));
  CREATE INDEX IF NOT EXISTS reps_by_outcome ON reps (run_id, outcome, test_id, rep);
  CREATE TABLE IF NOT EXISTS cases (test_id TEXT, position TEXT, document TEXT NOT NULL, PRIMARY KEY (test_id, position));
  PRAGMA user_version = ${FORMAT};`;

export type Parameters = (string | number)[];

export interface Sql {
  /** Returns whether a row was changed. */
  run(statement: string, parameters?: Parameters): boolean;
  one<Row>(statement: string, parameters?: Parameters): Row | undefined;
  all<Row>(statement: string, parameters?: Parameters): Row[];
  close(): void;
}

/** Two processes that both find a new database race to set its journal mode, and that does not wait for a lock. */
function whenFree(act: () => void): void {
  for (let tries = 1; ; tries++) {
    try {
      act();
      return;
    } catch (error) {
      if (tries === 100 || !/locked/.test(`${error}`)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
}

export function openDatabase(path: string): Sql {
  const database = new Database(path);
  const prepared = new Map<string, Database.Statement>();
  function statementOf(text: string): Database.Statement {
    const statement = prepared.get(text) ?? database.prepare(text);
    prepared.set(text, statement);
    return statement;
  }
  const sql: Sql = {
    run: (statement, parameters = []) => statementOf(statement).run(parameters).changes > 0,
    one: <Row>(statement: string, parameters: Parameters = []) =>
      statementOf(statement).get(parameters) as Row | undefined,
    all: <Row>(statement: string, parameters: Parameters = []) => statementOf(statement).all(parameters) as Row[],
    close: () => void database.close(),
  };

  database.exec("PRAGMA busy_timeout = 30000");
  const format = sql.one<{ user_version: number }>("PRAGMA user_version")?.user_version;
  const tables = sql
    .all<{ name: string }>("SELECT name FROM sqlite_schema WHERE type = 'table'")
    .map(({ name }) => name);
  if (tables.length && !tables.includes("attempts"))
    throw new UsageError(`${path} is some other program's database; choose another store`);
  checkFormat(format, `the store ${path}`);
  whenFree(() => database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL"));
  if (!format) database.exec(`BEGIN IMMEDIATE; ${SCHEMA} COMMIT;`);
  return sql;
}
