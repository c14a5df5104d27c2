import { idleCases, type Matrix, uncaughtFaults } from "../diagnose/matrix.js";
import { counted } from "../system/plain-text.js";
import { table } from "./table.js";

const MOST_LISTED = 6;

const listed = (names: string[]): string =>
  names.slice(0, MOST_LISTED).join(" ") + (names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : "");

/** A line for each fault, with the cases that catch it. */
export const faultList = ({ faults }: Matrix): string =>
  table([
    ["fault", "promise", "other failures", "caught by"],
    ...faults.map((row) => [
      row.name,
      `${row.promise}`,
      `${row.also_fails.length}`,
      listed(row.caught_by) || "nothing",
    ]),
  ]);

/** A row for each fault and a column for each case, whose id is written downward. */
export function grid({ cases, faults }: Matrix): string {
  const ids = cases.filter((each) => each.healthy === "pass").map((each) => each.test_id);
  const height = Math.max(0, ...ids.map((id) => id.length));
  const heading = Array.from({ length: height }, (_, line) => ["", ids.map((id) => id[line] ?? " ").join("")]);
  const rows = faults.map(({ name, caught_by, also_fails }) => [
    name,
    ids.map((id) => (caught_by.includes(id) ? "#" : also_fails.includes(id) ? "+" : ".")).join(""),
  ]);
  return `${table([...heading, ...rows])}\n\n# caught   + fails, and is about another promise   . does not fail`;
}

export function summary(matrix: Matrix): string {
  const { cases, faults, errors, seed } = matrix;
  const [uncaught, idle] = [uncaughtFaults(matrix), idleCases(matrix)];
  const tried = cases.filter((each) => each.healthy === "pass").length;
  return [
    ...cases
      .filter((each) => each.healthy !== "pass")
      .map(({ test_id, healthy, reason }) => `Left out: ${test_id} (${healthy} on the healthy brain): ${reason}`),
    ...errors.map(({ fault, test_id, reason }) => `Not measured: ${test_id} under ${fault}: ${reason}`),
    ...(uncaught.length ? [`Not caught: ${listed(uncaught)}`] : []),
    ...(idle.length ? [`Caught nothing: ${listed(idle)}`] : []),
    `${faults.length - uncaught.length} of ${counted(faults.length, "fault")} caught; ${tried - idle.length} of ${counted(tried, "case")} caught one or more (seed ${seed})`,
  ].join("\n");
}
