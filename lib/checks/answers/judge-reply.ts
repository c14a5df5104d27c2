import { isRecord, looseKey } from "../../input/tidy.js";
import type { Read } from "../../models/ask.js";
import { objectsIn } from "../../models/json.js";
import { DIMENSIONS, type Dimension, RUBRIC } from "../rubric.js";

export interface JudgeResult {
  rationale: string;
  sub_scores: Record<Dimension, number>;
  critical_failures: string[];
}

/** A text without its spacing, quotes and escapes, so that JSON is recognised however deeply it was nested. */
const bare = (text: string): string => text.replace(/\\+[nrt]|[\s\\"']/g, "");

/** `20`, `"20"`, `"20/20"` or `{"score": 20}`. */
function pointsOf(value: unknown, most: number): unknown {
  if (isRecord(value)) return pointsOf(value.score, most);
  const [, points, outOf = most] = (typeof value === "string" && /^(\d+(?:\.\d+)?)(?: ?\/ ?(\d+))?$/.exec(value)) || [];
  return points !== undefined && Number(outOf) === most ? Number(points) : value;
}

function readResult(object: Record<string, unknown>, criticalIds: string[]): Read<JudgeResult> {
  const given = isRecord(object.sub_scores) ? object.sub_scores : {};
  const problems: string[] = [];
  const scores = DIMENSIONS.map((dimension) => {
    const points = pointsOf(given[dimension], RUBRIC[dimension]);
    if (typeof points !== "number") problems.push(`sub_scores.${dimension} is missing or is not a number`);
    else if (points < 0 || points > RUBRIC[dimension]) {
      problems.push(`sub_scores.${dimension} is ${points}; it must be from 0 to ${RUBRIC[dimension]}`);
    }
    return [dimension, points];
  });
  const listed = [object.critical_failures ?? []].flat().filter((named) => !/^(none|n\/a|)$/i.test(`${named}`));
  const critical_failures = listed.flatMap((named) => {
    const id = criticalIds.find((each) => looseKey(each) === looseKey(`${named}`));
    if (!id) problems.push(`${JSON.stringify(named)} is not a critical failure of this case`);
    return id ?? [];
  });
  const rationale = typeof object.rationale === "string" ? object.rationale : JSON.stringify(object.rationale ?? "");
  return problems.length
    ? { problems }
    : { value: { rationale, sub_scores: Object.fromEntries(scores), critical_failures } };
}

/**
 * Reads a judge's reply. Nothing is clamped or defaulted. An object that also stands in `data` (the answers,
 * documents and replies that the judge was shown) is the judge quoting it, and is never the verdict.
 */
export function readJudgeReply(reply: string, criticalIds: string[], data: string): Read<JudgeResult> {
  const objects = objectsIn(reply).filter((object) => "sub_scores" in object);
  const planted = data.includes("sub_scores") ? bare(data) : "";
  const isEcho = (object: object): boolean =>
    Object.entries(object).every(([key, value]) => planted.includes(bare(`${key}:${JSON.stringify(value)}`)));
  const [own, ...others] = objects.filter((object) => !isEcho(object));
  if (!own) {
    const echoed = objects.length > 0;
    return {
      problems: [
        echoed
          ? "it repeats a verdict from the data; give your own"
          : "it has no JSON object with sub_scores that can be parsed",
      ],
    };
  }
  const substance = (object: typeof own): string => JSON.stringify([object.sub_scores, object.critical_failures]);
  if (others.some((other) => substance(other) !== substance(own)))
    return { problems: ["it has more than one verdict"] };
  return readResult(own, criticalIds);
}
