import type { Target } from "../adapters/profile.js";
import type { Session } from "../adapters/session.js";
import type { Case } from "../cases/schema.js";
import type { Draw } from "../cases/values.js";
import type { Answer, Turn } from "../checks/answers/answer.js";
import type { JudgeResult } from "../checks/answers/judge-reply.js";
import type { CheckResult } from "../checks/check-result.js";
import type { Corpus } from "../checks/corpus.js";
import type { Cause, RepResult } from "../checks/rep-result.js";
import type { Load, Measurement, Search } from "../checks/retrieval/measurement.js";
import type { Verdict } from "../claims/verdict.js";
import type { Capabilities } from "../contract/adapter.js";
import type { History } from "../contract/history.js";
import type { Model, Role } from "../models/model.js";
import type { BenchSettings } from "./bench/settings.js";
import type { Needs } from "./needs.js";
import type { Stamps } from "./stamps.js";

/** The settings of a run that bear on what a repetition does. */
export interface WorkloadSettings {
  target: Target;
  seed: string;
  ingest: "harness" | "model";
  threshold: number;
  max_steps: number;
  question_timeout_s: number;
  /** The most documents that exploring may have in a server that is not disposable. */
  max_documents?: number;
  bench?: BenchSettings;
}

/** How far a long step has come. */
export interface Work {
  step: "looking for" | "storing" | "searching" | "answering" | "deleting";
  done: number;
  total: number;
}

/** How one call of a step is bounded. */
export interface Bounds {
  /** Aborts the step's work. The repetition is recorded as an error, with the reason's message. */
  signal?: AbortSignal;
  /** When, in milliseconds since 1970, an ingest or a clean-up hands over to another call. */
  deadline?: number;
  /** The longest that a step waits for the index itself. A longer wait is handed back to the caller. */
  longestWaitMs?: number;
  /** When a generated history ends early, to be judged as far as it has come. */
  endBy?: number;
  onWork?(work: Work): void;
}

/** One repetition, as a workload sees it. */
export interface Context extends Bounds {
  testCase: Case;
  draw: Draw;
  settings: WorkloadSettings;
  capabilities: Capabilities;
  /** A role's model for one conversation. Its calls are recorded and paid for. `index` is the question's. */
  model(role: Role, index?: number): Promise<Model>;
}

/** Where an ingest stands. It is plain data, so that another process can go on from it. */
export interface IngestProgress extends Stamps {
  /** How many documents have been sent. */
  sent: number;
  /** When the last one was acknowledged, in milliseconds since 1970. */
  sent_at: number | null;
  /** The labels of the documents that have not shown yet. */
  unconfirmed: string[];
  lag_ms: number | null;
  /** Any of these is the repetition's result, and nothing is asked. */
  failures: CheckResult[];
  /** For a bench. */
  load?: Load;
}

/** A repetition while it works with the brain. */
export interface Connected extends Context {
  session: Session;
  corpus: Corpus;
  /** An earlier attempt was interrupted, or has to be confirmed. */
  isRetry?: boolean;
  /** `ingest` changes it in place. */
  progress: IngestProgress;
  /** The events of the attempt's earlier steps, where they are not in the session's history. */
  earlier?(): Promise<History>;
}

/** What a query step gives beyond its events. */
export interface Asked {
  /** One for each question that an agent was asked. */
  turns: Turn[];
  /** One for each text that an agent was told to remember. */
  told?: Turn[];
  /** For a bench: one for each query, unless the work was `stopped`. */
  searches?: Search[];
  stopped?: string;
  /** Some calls failed, so a resume makes a new attempt. */
  incomplete?: boolean;
}

/** What a repetition did, which is all that it is judged on. */
export interface Performed extends Asked {
  corpus: Corpus;
  progress: IngestProgress;
  /** The events of its query step. */
  history: History;
  /** Those of its ingest, unless they are among the others. */
  earlier?: History;
}

export interface Assessment {
  result: RepResult;
  checks?: CheckResult[];
  /** One for each question. */
  answers?: { answer: Answer; verdicts: Verdict[] }[];
  judge?: JudgeResult | null;
  notes?: string[];
  /** The longest that a write took to show after the ingest. */
  lag_ms?: number;
  measurement?: Measurement;
}

/** What a repetition does. It knows no store: the engine makes it durable, and `runTrial` runs it in memory. */
export interface Workload {
  /** Why a case cannot run in this way, whatever the target. */
  unfit(testCase: Case): string | undefined;
  needs(testCase: Case): Needs;
  /** Why a target cannot take the case, although it has what the case needs. `cases` are all of the run's. */
  skipReason?(testCase: Case, capabilities: Capabilities, cases: Case[]): string | undefined;
  generate(context: Context): Promise<Corpus>;
  /** Stores the documents. Returns a pause in milliseconds if it is to be called again. */
  ingest(context: Connected): Promise<number | undefined>;
  query(context: Connected): Promise<Asked>;
  /** After `query`: the id of the first event for which the brain may be blamed. */
  symptom(context: Connected): string | undefined;
  /** It never touches the brain, so it can be repeated. */
  judge(context: Context, performed: Performed): Promise<Assessment>;
}

/** No valid measurement can be made. */
export class RepError extends Error {
  constructor(
    readonly blame: Cause,
    message: string,
  ) {
    super(message);
  }
}
