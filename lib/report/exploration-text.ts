import { PROMISES } from "../checks/state/rules.js";
import type { RunResults } from "../results/run-document.js";
import { figure, oneLine, shrunkLine } from "../results/wording.js";
import type { Finding } from "../store/records.js";

function findingText({ run_id }: RunResults, finding: Finding, index: number): string {
  const { title, impact, promise, detail, histories, example, shrunk } = finding;
  const broken = promise ? `; promise ${promise}, ${PROMISES[promise - 1]}` : "";
  const seen = histories ? `; in ${figure(histories)} ${histories === 1 ? "history" : "histories"}` : "";
  const proof = shrunk
    ? [...shrunk.lines, shrunkLine(shrunk), `case:  ${shrunk.case_file}`, `calls: ${shrunk.calls_file}`]
    : example
      ? [`To shrink it: brainproof replay ${run_id} ${example.test_id} ${example.rep} --shrink`]
      : [];
  return [
    `${index + 1}. ${title} (${impact}${broken}${seen})`,
    ...[oneLine(detail), ...proof].map((line) => `   ${line}`),
  ].join("\n");
}

/** What a run of generated histories found, worst first, and what it could not look at. */
export const explorationTexts = (run: RunResults): string[] => [
  ...run.findings.map((finding, index) => findingText(run, finding, index)),
  run.unexplored?.length ? ["Not explored:", ...run.unexplored.map((line) => `  ${oneLine(line)}`)].join("\n") : "",
];
