import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Outcome } from "../../checks/rep-result.js";
import { messageOf, UsageError } from "../../input/errors.js";
import { decodeCursor, encodeCursor, timePosition } from "../cursor.js";
import { decodeDocument, encodeDocument } from "../format.js";
import { runPrefix, STORE_ENTRIES } from "../keys.js";
import { type Attempt, type CaseSummary, noTotals, type RepRecord, type RunRecord, type Totals } from "../records.js";
import { DEFAULT_PAGE, type Page, type PageRequest, type Spent, type Store } from "../store.js";
import { openDatabase, type Parameters, type Sql } from "./database.js";
import { artifactFiles } from "./files.js";

const REP = "run_id = ? AND test_id = ? AND rep = ?";

/** Traces hold what a server replied, which may be a user's own data. A folder with other files is not ours to hide. */
function ignoreInGit(dir: string): void {
  if (readdirSync(dir).every((name) => name !== ".gitignore" && STORE_ENTRIES.test(name)))
    writeFileSync(join(dir, ".gitignore"), "*\n");
}

export interface LocalStore extends Store {
  /** Removes a run's records and artifacts. */
  deleteRun(runId: string): Promise<void>;
}

function open(dir: string, create: boolean): Sql {
  const path = join(dir, "scores.db");
  try {
    if (create) mkdirSync(dir, { recursive: true });
    const sql = openDatabase(create || existsSync(path) ? path : ":memory:");
    if (create) ignoreInGit(dir);
    return sql;
  } catch (error) {
    throw error instanceof UsageError ? error : new UsageError(`cannot open the store ${dir}: ${messageOf(error)}`);
  }
}

/** The store in a folder: artifacts as files, records in SQLite. With `create: false`, an absent one reads as empty. */
export function openLocalStore(dir: string, { create = true }: { create?: boolean } = {}): LocalStore {
  const sql = open(dir, create);
  const decoded = <T>({ document }: { document: string }): T => decodeDocument<T>(document, `a record in ${dir}`);

  function get<T>(from: string, parameters: Parameters): T | undefined {
    const row = sql.one<{ document: string }>(`SELECT document FROM ${from}`, parameters);
    return row && decoded<T>(row);
  }

  const list = <T>(from: string, parameters: Parameters): T[] =>
    sql.all<{ document: string }>(`SELECT document FROM ${from}`, parameters).map(decoded<T>);

  function paged<T>(from: string, parameters: Parameters, limit: number, after: (last: T) => unknown): Page<T> {
    const items = list<T>(`${from} LIMIT ?`, [...parameters, limit + 1]);
    const last = items[limit - 1];
    return items.length > limit && last ? { items: items.slice(0, limit), next: encodeCursor(after(last)) } : { items };
  }

  function newestFirst<T extends RunRecord | CaseSummary>(
    from: string,
    parameters: Parameters,
    page: PageRequest,
  ): Page<T> {
    const before = page.cursor ? decodeCursor(page.cursor, z.string()) : "~";
    return paged<T>(
      `${from} position < ? ORDER BY position DESC`,
      [...parameters, before],
      page.limit ?? DEFAULT_PAGE,
      timePosition,
    );
  }

  return {
    ...artifactFiles(dir),

    async putRun(run) {
      const { run_id, revision } = run;
      const document = encodeDocument(run);
      return revision === 1
        ? sql.run("INSERT OR IGNORE INTO runs VALUES (?, ?, 1, ?)", [run_id, timePosition(run), document])
        : sql.run("UPDATE runs SET revision = ?1, document = ?2 WHERE run_id = ?3 AND revision = ?1 - 1", [
            revision,
            document,
            run_id,
          ]);
    },
    getRun: async (runId) => get<RunRecord>("runs WHERE run_id = ?", [runId]),
    listRuns: async (page = {}) => newestFirst<RunRecord>("runs WHERE", [], page),

    async spend(runId, { tokens, cost }) {
      const [sum] = sql.all<Spent>(
        `INSERT INTO spent VALUES (?1, ?2, ?3)
         ON CONFLICT DO UPDATE SET tokens = tokens + ?2, cost = cost + ?3 RETURNING tokens, cost`,
        [runId, tokens, cost],
      );
      return { tokens: sum?.tokens ?? tokens, cost: sum?.cost ?? cost };
    },

    async putAttempt(attempt) {
      const { run_id, test_id, rep, revision, written } = attempt;
      const parameters = [run_id, test_id, rep, revision, written, encodeDocument(attempt)];
      return revision === 1
        ? sql.run("INSERT OR IGNORE INTO attempts VALUES (?, ?, ?, ?, ?, ?)", parameters)
        : sql.run(
            `UPDATE attempts SET revision = ?4, written = ?5, document = ?6
             WHERE run_id = ?1 AND test_id = ?2 AND rep = ?3 AND revision = ?4 - 1`,
            parameters,
          );
    },
    getAttempt: async ({ run_id, test_id, rep }) => get<Attempt>(`attempts WHERE ${REP}`, [run_id, test_id, rep]),
    listUncleanAttempts: async (runId) => list<Attempt>("attempts WHERE run_id = ? AND written > 0", [runId]),

    putRep: async (record) =>
      sql.run(
        `INSERT INTO reps VALUES (?1, ?2, ?3, ?4, ?5, ?6)
         ON CONFLICT DO UPDATE SET outcome = ?4, epoch = ?5, document = ?6 WHERE outcome = 'error' AND epoch < ?5`,
        [record.run_id, record.test_id, record.rep, record.outcome, record.epoch, encodeDocument(record)],
      ),
    getRep: async ({ run_id, test_id, rep }) => get<RepRecord>(`reps WHERE ${REP}`, [run_id, test_id, rep]),

    async listReps(runId, { test_id, outcome, cursor, limit = DEFAULT_PAGE } = {}) {
      const [afterCase, afterRep] = cursor ? decodeCursor(cursor, z.tuple([z.string(), z.number()])) : ["", 0];
      const where = [
        outcome ? "INDEXED BY reps_by_outcome WHERE outcome = ? AND" : "WHERE",
        test_id ? "run_id = ? AND test_id = ? AND rep > ?" : "run_id = ? AND (test_id, rep) > (?, ?)",
      ];
      const parameters = [...(outcome ? [outcome] : []), runId, test_id ?? afterCase, afterRep];
      return paged<RepRecord>(`reps ${where.join(" ")} ORDER BY test_id, rep`, parameters, limit, (last) => [
        last.test_id,
        last.rep,
      ]);
    },

    async tally(runId) {
      const rows = sql.all<{ test_id: string; outcome: Outcome; count: number }>(
        "SELECT test_id, outcome, count(*) AS count FROM reps WHERE run_id = ? GROUP BY outcome, test_id",
        [runId],
      );
      const byCase = new Map<string, Totals>();
      for (const { test_id, outcome, count } of rows)
        byCase.set(test_id, { ...(byCase.get(test_id) ?? noTotals()), [outcome]: count });
      return Object.fromEntries(byCase);
    },

    async putCaseSummaries(summaries) {
      for (const summary of summaries) {
        sql.run("INSERT OR REPLACE INTO cases VALUES (?, ?, ?)", [
          summary.test_id,
          timePosition(summary),
          encodeDocument(summary),
        ]);
      }
    },
    caseHistory: async (testId, page = {}) => newestFirst<CaseSummary>("cases WHERE test_id = ? AND", [testId], page),

    // The run's own record goes last, so that a removal that was cut short can be repeated.
    async deleteRun(runId) {
      rmSync(artifactFiles(dir).locate(runPrefix(runId)), { recursive: true, force: true });
      sql.run("DELETE FROM cases WHERE json_extract(document, '$.run_id') = ?", [runId]);
      for (const table of ["reps", "attempts", "spent", "runs"])
        sql.run(`DELETE FROM ${table} WHERE run_id = ?`, [runId]);
    },

    close: async () => sql.close(),
  };
}
