import type { Outcome } from "../checks/rep-result.js";
import type { Attempt, CaseSummary, RepRecord, RepRef, RunRecord, Totals } from "./records.js";

export interface PageRequest {
  /** The `next` of the page before. One that the store did not issue is a `UsageError`. */
  cursor?: string;
  limit?: number;
}

export interface Page<T> {
  items: T[];
  /** Set when there may be more. */
  next?: string;
}

export const DEFAULT_PAGE = 100;

export interface RepFilter {
  test_id?: string;
  outcome?: Outcome;
}

export interface Spent {
  tokens: number;
  cost: number;
}

/** Artifacts, which are written once, and records, which change by compare-and-set. */
export interface Store {
  /** Stores an artifact whole, with a `format` number. Returns false, and changes nothing, if the key is taken. */
  createArtifact(key: string, document: object): Promise<boolean>;
  /** Throws a `DamagedError` for one that cannot be read. */
  readArtifact<T>(key: string): Promise<T | undefined>;
  /** The keys under a prefix that ends with a slash, sorted. */
  listArtifacts(prefix: string): Promise<string[]>;
  /** Where a person finds a key or a prefix: a path, or an S3 address. */
  locate(key: string): string;

  /** Succeeds only if the stored revision is one less; revision 1 only if there is none. */
  putRun(run: RunRecord): Promise<boolean>;
  getRun(runId: string): Promise<RunRecord | undefined>;
  /** Newest first, by `started_at`. */
  listRuns(page?: PageRequest): Promise<Page<RunRecord>>;
  /** Adds to what a run has spent, atomically, and returns the new sum. */
  spend(runId: string, spent: Spent): Promise<Spent>;

  /** Succeeds only if the stored revision is one less; revision 1 only if there is none. */
  putAttempt(attempt: Attempt): Promise<boolean>;
  getAttempt(ref: RepRef): Promise<Attempt | undefined>;
  /** The attempts of a run that may have documents in the brain. */
  listUncleanAttempts(runId: string): Promise<Attempt[]>;

  /** Succeeds only if the repetition has no record, or an `error` from an earlier epoch. */
  putRep(rep: RepRecord): Promise<boolean>;
  getRep(ref: RepRef): Promise<RepRecord | undefined>;
  /** A case's repetitions stand together, in the order of their numbers. */
  listReps(runId: string, query?: RepFilter & PageRequest): Promise<Page<RepRecord>>;
  /** The outcomes recorded so far, by case. */
  tally(runId: string): Promise<Record<string, Totals>>;

  /** Replaces those of the same run and case. */
  putCaseSummaries(summaries: CaseSummary[]): Promise<void>;
  /** Newest first, by `started_at`. */
  caseHistory(testId: string, page?: PageRequest): Promise<Page<CaseSummary>>;

  close(): Promise<void>;
}
