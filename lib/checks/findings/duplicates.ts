import type { History } from "../../contract/history.js";

// Two ways to know that a server reports duplicates at all.

/** A write that is only sent again under its id does not count. */
export function showsDuplicate(history: History): boolean {
  const writes = history.filter(({ operation }) => operation === "ingest");
  const firsts = new Map(writes.toReversed().map((event) => [event.subject, event]));
  return [...firsts.values()].some(({ result }) => result.duplicate);
}

interface Step {
  expect?: Record<string, unknown>;
}

/** Whether a server has to report a duplicate to pass a case. */
export const expectsDuplicate = ({ script }: { script: Step[] }): boolean =>
  script.some(({ expect }) => expect?.duplicate === true);
