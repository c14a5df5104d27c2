import type { Finding, Impact } from "../checks/findings/finding.js";
import { proofLines } from "../results/finding-wording.js";
import type { RunResults } from "../results/run-document.js";
import { VERSION } from "../system/package.js";
import { printable } from "../system/plain-text.js";
import { code, codeBlock, plain } from "./markdown-text.js";

export const IMPACT_MEANINGS: Record<Impact, string> = {
  data_loss: "Something that the server accepted is gone or changed.",
  leak: "Something shows that was deleted or belongs elsewhere.",
  outage: "The server refuses a valid call, or stops.",
  wrong_result: "A reply is wrong or incomplete.",
  difference: "The server does not offer this. It need not be a bug.",
};

/** Each promise, for a reader who has never seen the contract. */
const EXPECTATIONS = [
  "A write that the server acknowledges can be read back and found, also when writes overlap.",
  "A text, its title and its id come back exactly as they were given.",
  "A distinctive word finds its document, in any letter case and at any position.",
  "A search takes its query as plain text, and gives the best match first, each match once and no more than the limit.",
  "A text that is already stored is reported as a duplicate and kept once, and a different text is not.",
  "The highest version of a document is the one that every tool gives.",
  "A delete removes that document from every tool and removes nothing else, and the document can be stored again.",
  "What is stored in one namespace can be neither seen nor changed from another.",
  "A claim is supported only if it is stored, and then with its source.",
  "A context pack quotes the relevant evidence exactly, within its budget.",
  "An acknowledged update shows in every tool, and changes nothing else.",
  "A search by tags gives only documents with all of them, and applies its limit afterwards.",
  "Acknowledged writes and deletes outlast a restart, and a second process on the same store loses nothing.",
];

export const PROOF_LEGEND =
  "In a proof, a line with `>` holds the parameters of an MCP `tools/call`, and the next line its result. A long text is cut at `…`.";

/** A finding as Markdown for the server's issue tracker. It names no file, address or command of the tester's. */
export function bugReport(finding: Finding, run: Pick<RunResults, "server" | "started_at">): string {
  const { title, impact, promise = 0, detail, shrunk } = finding;
  const [lines, expectation] = [proofLines(finding), EXPECTATIONS[promise - 1]];
  const blocks = [
    `## ${plain(title)}`,
    IMPACT_MEANINGS[impact],
    expectation && `**Expected:** ${expectation}`,
    "**What happened:**",
    codeBlock(detail.replaceAll(" (index_wait_s)", "").replaceAll("our documents", "the test's documents")),
    ...(lines.length ? [`**The calls.** ${PROOF_LEGEND}`, codeBlock(lines.join("\n"))] : []),
    shrunk &&
      `These calls were tried again by themselves, and failed in ${shrunk.confirmed.failed} of ${shrunk.confirmed.of} tries.`,
    `Seen${run.server ? ` in ${code(run.server)}` : ""} on ${run.started_at.slice(0, 10)}, by brainproof ${VERSION}.`,
  ];
  return printable(blocks.filter(Boolean).join("\n\n"));
}
