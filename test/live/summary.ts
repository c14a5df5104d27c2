import { ROLES } from "../../lib/models/model.js";
import { groupBy } from "../../lib/system/group-by.js";
import { excerpt } from "../../lib/system/plain-text.js";

const REASONS_SHOWN = 8;

const row = (cells) => `| ${cells.join(" | ")} |`;
const table = (head, rows) => [head, head.map(() => "---"), ...rows].map(row).join("\n");
const commonestFirst = (items, keyOf) => [...groupBy(items, keyOf)].sort(([, a], [, b]) => b.length - a.length);
const tally = (items, keyOf) =>
  commonestFirst(items, keyOf)
    .map(([key, group]) => `${group.length} ${key}`)
    .join(", ") || "none";

/** A reason without what differs from case to case: its quotations, ids and numbers. */
const patternOf = ({ reason }) =>
  reason
    .replace(/\s+/g, " ")
    .replace(/".*"/, '"…"')
    .replace(/\bKB-[\w-]+/g, "ID")
    .replace(/\b\d+(\.\d+)?\b/g, "N")
    .replaceAll("|", "\\|");

function roleRow(run, role) {
  const calls = run.modelCalls.filter((call) => call.role === role);
  const replies = calls.filter(({ error }) => error === undefined);
  const usable = role === "agent" ? run.answers.filter(({ shaped }) => shaped).length : run.usable[role];
  const cutOff = replies.filter(({ finish }) => finish === "length").length;
  const seconds = Math.round(calls.reduce((sum, { ms }) => sum + ms, 0) / 1000);
  return [role, calls.length, calls.length - replies.length, cutOff, usable, seconds];
}

/** What happened in a run, as Markdown. */
export function summaryOf(run) {
  const minutes = (Date.parse(run.finished_at) - Date.parse(run.started_at)) / 60_000;
  const reasons = commonestFirst(
    run.reps.filter(({ outcome }) => outcome !== "pass"),
    patternOf,
  );
  const reasonRows = reasons.map(([reason, reps]) => [reps.length, reps[0].test_id, excerpt(reason, 160)]);
  return [
    `Run ${run.run_id} on ${run.models.agent}: ${run.status}, ${run.reps.length} cases, ${minutes.toFixed(1)} minutes.`,
    `Outcomes: ${tally(run.reps, ({ outcome, cause }) => (cause ? `${outcome} (${cause})` : outcome))}.`,
    `The agent's tool calls: ${tally(run.agentCalls, ({ tool, outcome }) => `${tool} (${outcome})`)}.`,
    table(
      ["Role", "Requests", "No reply", "Cut off", "Usable", "Seconds"],
      ROLES.map((role) => roleRow(run, role)),
    ),
    table(["Cases", "Such as", "Reason"], reasonRows.slice(0, REASONS_SHOWN)),
  ].join("\n\n");
}
