import { type Command, Option } from "commander";
import { runSettingsSchema } from "../config/run-settings.js";
import type { RequestOptions } from "../engine/catalog.js";
import { UsageError } from "../input/errors.js";
import { describeIssue } from "../input/issues.js";
import { LIMITS } from "../input/limits.js";
import { amount, list, wholeNumber } from "./flags.js";

export const withSelectionFlags = (command: Command): Command =>
  command
    .option("--exclude <cases>", "leave out these cases, by id or glob", list)
    .option("--category <names>", "only cases of these categories", list)
    .option("--tag <names>", "only cases with one of these tags", list)
    .option("--severity <levels>", "only cases of these severities", (text, earlier: string[]) =>
      list(text.toLowerCase(), earlier),
    );

export const withTargetFlag = (command: Command): Command =>
  command.option("--target <target>", "a target's name, a profile's file or an address (default: reference)");

export const withModelFlags = (command: Command): Command =>
  command
    .option("--model <model>", "PROVIDER:ID or a configured name; none runs the scripts (default: none)")
    .option("--model-url <url>", "the model's base address")
    .option("--generator-model <model>", "another model to write the documents")
    .option("--judge-model <model>", "another model to judge");

export const withBudgetFlags = (command: Command): Command =>
  command
    .option("--max-tokens <n>", "stop once the models have used this many tokens", wholeNumber(1))
    .option("--max-cost <dollars>", "stop once the models have cost this much", amount());

export const withThresholdFlag = (command: Command): Command =>
  command.option("--threshold <score>", "the judge's score that a pass needs (default: 85)", amount(100));

/** A flag for every run setting. */
export function withRunFlags(command: Command): Command {
  [withSelectionFlags, withTargetFlag, withModelFlags]
    .reduce((each, add) => add(each), command)
    .option("--reps <n>", "repetitions of each case (default: the case's own)", wholeNumber(1, LIMITS.repsPerCase))
    .option(
      "--concurrency <n>",
      "repetitions at once (default: 10, or the target's own)",
      wholeNumber(1, LIMITS.concurrency),
    )
    .option("--seed <text>", "fixes the templated documents, all but their fresh tokens")
    .addOption(
      new Option("--ingest <who>", "who makes the ingest calls (default: harness)").choices(["harness", "model"]),
    )
    .option("--max-steps <n>", "model calls that the agent may make for one question (default: 12)", wholeNumber(1))
    .option("--question-timeout-s <n>", "seconds that the agent has for one question (default: 300)", amount());
  return withBudgetFlags(withThresholdFlag(command));
}

/** The run settings among a command's flags: `--judge-model` is `judge_model`. */
export function settingsFrom(flags: object, cases: string[] = []): RequestOptions {
  const entries = Object.entries(flags).map(([flag, value]) => [
    flag.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    value,
  ]);
  const { model_url, ...all } = Object.fromEntries(entries);
  const parsed = runSettingsSchema.strip().safeParse({ ...all, ...(cases.length && { cases }) }, { reportInput: true });
  if (!parsed.success) throw new UsageError(parsed.error.issues.map(describeIssue).join("\n"));
  return { ...parsed.data, ...(model_url && { model_url }) };
}
