import type { RunSettings } from "../config/run-settings.js";
import type { Next } from "../engine/steps.js";
import type { RepRef } from "../store/records.js";
import type { Epoch } from "./executions.js";

/** The environment variables through which the stack tells a function where things are. */
export type Variable =
  `BRAINPROOF_${"BUCKET" | "TABLE_ARN" | "STATE_MACHINE_ARN" | "CATALOG_URI" | "TOPIC_ARN" | "STACK"}`;

/** The errors that the state machine retries by name. */
export const TRANSIENT_ERROR = "TransientError";
export const CLEAN_UP_PAUSED = "CleanUpPaused";

export const EVENT = { source: "brainproof", detailType: "Run Ended" } as const;

/** What a Catch adds to a state's input. */
export interface Caught {
  error?: { Error?: string; Cause?: string };
}

/** What passes between a repetition's states. An item of the manifest has the reference alone. */
export interface RepState extends RepRef, Caught {
  /** `halt`: the run has been told to stop, and the repetition was not begun. */
  next?: Next["next"] | "halt";
  wait_s?: number;
}

export interface PlannedState extends Epoch {
  pending: number;
  manifest: string;
  concurrency: number;
}

export interface SweepState extends Epoch, Caught {
  more?: boolean;
  /** The position of the last attempt that has been dealt with. */
  after?: string;
}

export interface ScheduleInput {
  schedule: string;
  /** Filled in by EventBridge Scheduler. */
  scheduled_time: string;
  run: RunSettings;
}
