import type { Arguments } from "../../contract/history.js";
import { OPERATIONS, type OperationName } from "../../contract/operations/index.js";
import { dataOf, type Reply, textOf } from "../../contract/reply.js";
import { describeIssue, issuesOf, pathText } from "../../input/issues.js";
import { isRecord } from "../../input/tidy.js";
import { excerpt } from "../../system/plain-text.js";
import type { Profile } from "../profile.js";

/** Whether two ids have a long stretch in common, as an id has with a cut or respelt copy of itself. */
const resembles = (ours: string, theirs: string): boolean =>
  (ours.toLowerCase().match(/[a-z\d]{8,}/g) ?? []).some((part) => theirs.toLowerCase().includes(part));

/** What is wrong with the shape of a method's reply, if anything. */
export function replyProblem(
  { ids = "kept" }: Profile,
  name: OperationName,
  args: Arguments,
  reply: Reply,
): string | undefined {
  if (reply.isError) return undefined;
  const data = dataOf(reply);
  if (!isRecord(data)) return `it is ${excerpt(textOf(reply), 60) || "nothing"}, and must be an object`;
  const { error } = OPERATIONS[name].reply.safeParse(data, { reportInput: true });
  const [issue] = error ? issuesOf(error) : [];
  if (issue)
    return issue.code === "invalid_union"
      ? `"${pathText(issue.path)}" must be true or false`
      : describeIssue(issue).replace("; put it in quotes", "");
  const foreign =
    name === "ingest" &&
    ids === "kept" &&
    !data.duplicate_detected &&
    !resembles(`${args.source_id}`, `${data.source_id}`);
  return foreign
    ? `"source_id" is ${data.source_id}, not the one that was given; if ids are assigned, put "ids: assigned" in the profile`
    : undefined;
}
