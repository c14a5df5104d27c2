import type { Tool } from "../adapters/mcp/connection.js";
import type { Target } from "../adapters/profile.js";
import type { ToolCall } from "../adapters/trace.js";
import type { Corpus } from "../cases/corpus.js";
import type { Mode } from "../cases/needs.js";
import type { Case } from "../cases/schema.js";
import type { Answer, Turn } from "../checks/answers/answer.js";
import type { JudgeResult } from "../checks/answers/judge-reply.js";
import type { Check } from "../checks/check.js";
import type { Verdict } from "../claims/verdict.js";
import type { ModelSpec, Price } from "../config/model.js";
import type { ModelCall, Role } from "../models/model.js";
import type { SpendingByRole } from "../models/usage.js";
import type { CaseSummary, Histogram, RepRecord, RunRecord, Totals } from "../store/records.js";

export type Trace = (ToolCall | ModelCall)[];

/** `request.json`: all that a run needs, as it stood when the run was asked for. It holds no secret. */
export interface RunRequest {
  mode: Mode;
  /** Each with the number of `repetitions` that this run makes. */
  cases: Case[];
  target: Target;
  models: Partial<Record<Role, ModelSpec>>;
  prices: Record<string, Price>;
  seed: string;
  concurrency: number;
  ingest: "harness" | "model";
  threshold: number;
  max_steps: number;
  question_timeout_s: number;
  budget: RunRecord["budget"];
  derived: RunRecord["derived"];
}

/** `plan.json`: what the target turned out to offer. */
export interface Plan {
  tools: Tool[];
  /** Why a case is skipped, by its id. */
  skipped: Record<string, string>;
  /** How many documents will stay in a brain that cannot delete. */
  will_remain: number;
}

/** `corpus.json` */
export interface CorpusArtifact extends Corpus {
  trace: Trace;
}

/** `attempt-N-ingest-K.json`. The trace is this part's own; the rest is where the ingest stands after it. */
export interface IngestPart {
  trace: Trace;
  /** How many documents have been sent. */
  sent: number;
  /** When the last one was acknowledged, in milliseconds since 1970. */
  sent_at: number | null;
  /** The labels of the documents that have not shown yet. */
  unconfirmed: string[];
  lag_ms: number | null;
  /** Documents that were stored with a token added, because another repetition's had the same text. By label. */
  restamped: Record<string, string>;
  failures: Check[];
}

/** `attempt-N-query.json` */
export interface QueryArtifact {
  trace: Trace;
  /** One for each question; none in scripted mode. */
  turns: Turn[];
}

/** `attempt-N-abandoned.json` and `attempt-N-clean-up.json` */
export interface TraceArtifact {
  trace: Trace;
  reason?: string;
}

/** `judgement-EPOCH.json`: how a repetition's record came about. */
export interface Judgement {
  record: RepRecord;
  checks: Check[];
  /** One for each question; none in scripted mode. */
  answers: { answer: Answer; verdicts: Verdict[] }[];
  judge: JudgeResult | null;
  /** The judge's calls, or those of a generator that gave up. */
  trace: Trace;
}

/** `summary-EPOCH.json`: a run's figures, so that nobody has to read its repetitions for them. */
export interface RunSummary {
  totals: Totals;
  cases: CaseSummary[];
  usage: SpendingByRole;
  /** By tool. */
  latency_ms: Record<string, Histogram>;
  index_lag_ms: Histogram;
}

export const toolCallsOf = (trace: Trace): ToolCall[] => trace.filter((entry) => entry.kind === "tool");
export const modelCallsOf = (trace: Trace): ModelCall[] => trace.filter((entry) => entry.kind === "model");
