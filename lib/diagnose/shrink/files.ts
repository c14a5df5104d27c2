import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { callLines } from "../../checks/findings/raw-calls.js";
import { messageOf, UsageError } from "../../input/errors.js";
import { VERSION } from "../../system/package.js";
import { withEscapes } from "../../system/plain-text.js";
import { shrunkId } from "./case-file.js";
import type { Shrunk } from "./shrink.js";

export interface ShrunkFiles {
  case_file: string;
  calls_file: string;
}

type Written = Omit<Shrunk, "before" | "after">;

/** Makes the folder before the search, so that its result cannot be lost for want of a place. */
export function prepareFolder(dir: string): void {
  try {
    mkdirSync(dir, { recursive: true });
    accessSync(dir, constants.W_OK);
  } catch (error) {
    throw new UsageError(`cannot write to the folder ${dir}: ${messageOf(error)}`);
  }
}

/** Markdown for a bug report. What the server or a document said stands indented, where it can only be text. */
function reportText(target: string, { reason, calls, confirmed, reference }: Written): string {
  const block = (lines: string[]): string => lines.map((line) => `    ${line}`).join("\n");
  const seen = confirmed ? `It failed in ${confirmed.failed} of ${confirmed.of} trials on a new connection.` : "";
  return `${[
    `Found and reduced by brainproof ${VERSION}. ${seen}`.trim(),
    block(withEscapes(`target: ${target}\n${reason}`).split("\n")),
    "Each `>` is the params of one MCP `tools/call`, and `<` its result (its `structuredContent`, where it has one).",
    block(callLines(calls)),
    ...(reference === "pass" ? ["The reference brain passes the same case."] : []),
  ].join("\n\n")}\n`;
}

/** Writes the case and its calls under names that are still free. */
export function writeShrunk(dir: string, testId: string, target: string, shrunk: Written): ShrunkFiles {
  for (let n = 1; ; n++) {
    const base = join(dir, `${shrunkId(testId)}${n > 1 ? `-${n}` : ""}`);
    const files = { case_file: `${base}.yaml`, calls_file: `${base}.md` };
    if (Object.values(files).some(existsSync)) continue;
    writeFileSync(files.case_file, shrunk.yaml, { flag: "wx" });
    writeFileSync(files.calls_file, reportText(target, shrunk), { flag: "wx" });
    return files;
  }
}
