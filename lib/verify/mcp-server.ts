import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { CallToolResult, ServerNotification, ServerRequest } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { claimSchema } from "../claims/claim.js";
import { verdictSchema } from "../claims/verdict.js";
import { VERSION } from "../system/package.js";
import { confirmFix } from "./fix/confirm.js";
import { reproduceDefect } from "./fix/reproduce.js";
import type { FixOptions } from "./fix/reproduction.js";
import { knownFalseBlock } from "./ledger.js";
import { messageReportSchema } from "./message/report.js";
import { verifyMessage } from "./message/verify-message.js";
import { Verifier, type VerifierOptions } from "./verifier.js";

const INSTRUCTIONS = `Do not state a fact about this codebase on your own authority. Propose it, and let a tool decide.

1. Start with known_false. Those claims were refuted: do not repeat them or build on them.
2. Before you rely on a function, parameter, field, export, package or test result, send it to verify_claims. Batch claims.
3. VERIFIED: use it and cite the evidence. It covers the verdict's statement, and no more.
   REFUTED: drop it; the evidence shows what is really there. Do not reword it and try again.
   INCONCLUSIVE: it is not established. Follow the advice in the evidence, or read the code.
4. Before you send a long answer or a pull request's description, give it to verify_message and correct what is REFUTED.

To fix a bug:
1. Write a test that shows it. Before you touch the source, call fix_reproduce with text from the failure's message.
2. NOT_REPRODUCED: do not change the source. Find a test that does show the bug.
3. REPRODUCED: make the smallest edit. Leave the tests, what they use and the installed packages alone. You may add tests.
4. Call fix_confirm. Say that the bug is fixed only if it answers FIXED, and name the tests in stillFailing.`;

const VERIFY_CLAIMS = `Checks claims about the code with the compiler, a parser or a test run. Returns one verdict for each.
target: a path, path:line, path#Symbol.member, Class.method, or a package (npm, Python, Go).
A plain sentence works as assertion ("retries defaults to 3"). A verb is surer. Verbs, optionally after "not ", and their expectedEvidence:
- exists, async, typechecks: empty
- contains: text in the code. mentions: text anywhere, also in comments and strings
- exports, imports, calls, extends, implements, decorator: a name
- parameter, option, member: name, or name: type. A field of a parameter is opts.retries
- parameters, only-members: a count, or all their names
- default, assigns: name = value. optional, required: a name
- returns, type: a type. signature: a pasted header
- is: class, interface, static, private, getter and the like
- value: a constant's value, or /json/pointer = JSON in a JSON, YAML or TOML file
- version: a range that the installed package satisfies. depends-on: a package (the target is a manifest)
- matches: an ast-grep pattern
- test-passes, test-fails: the test's name (the target is its file)
Example: {"target": "src/pay.ts#Payments.charge", "assertion": "parameter", "expectedEvidence": "key: string"}`;

/** Advertised as a claim, and accepted as anything: the SDK would refuse a whole batch for one malformed claim. */
const { $schema: _, ...claimShape } = z.toJSONSchema(claimSchema, { io: "input" });
const anyClaim = z.unknown().meta(claimShape);

const reply = (document: object, text = JSON.stringify(document)): CallToolResult => ({
  content: [{ type: "text", text }],
  structuredContent: { ...document },
});

/** The claim checks and the fix protocol as MCP tools, for one project. Connect it to a transport. */
export async function createVerifyServer(options: VerifierOptions = {}): Promise<McpServer> {
  const sdk = await import("@modelcontextprotocol/sdk/server/mcp.js");
  const verifier = new Verifier(options);
  const server = new sdk.McpServer({ name: "brainproof-verify", version: VERSION }, { instructions: INSTRUCTIONS });

  /** Progress keeps a client from timing out while a suite runs. */
  function fixOptions({
    signal,
    _meta,
    sendNotification,
  }: RequestHandlerExtra<ServerRequest, ServerNotification>): FixOptions {
    const progressToken = _meta?.progressToken;
    let steps = 0;
    const progress = (message: string): void => {
      if (progressToken === undefined) return;
      const params = { progressToken, progress: ++steps, message };
      sendNotification({ method: "notifications/progress", params }).catch(() => undefined);
    };
    return { root: options.root, signal, progress };
  }

  server.registerTool(
    "verify_claims",
    {
      description: VERIFY_CLAIMS,
      inputSchema: z.strictObject({ claims: z.array(anyClaim).min(1) }),
      outputSchema: z.object({ verdicts: z.array(verdictSchema) }),
    },
    async ({ claims }, { signal }) => reply({ verdicts: await verifier.verify(claims, { signal }) }),
  );
  server.registerTool(
    "verify_message",
    {
      description:
        "Checks the paths, lines, symbols and quoted code in an answer or a pull request's description, and lists what it did not check.",
      inputSchema: z.strictObject({ message: z.string().describe("The whole text, in Markdown.") }),
      outputSchema: messageReportSchema,
    },
    async ({ message }, { signal }) => reply(await verifyMessage(message, { ...options, verifier, signal })),
  );
  server.registerTool(
    "known_false",
    {
      description: "Lists the claims about this project that were refuted and are still false, newest first.",
      inputSchema: z.strictObject({ limit: z.int().min(1).default(20) }),
      annotations: { readOnlyHint: true },
    },
    async ({ limit }) => {
      const entries = await verifier.knownFalse();
      return reply({ total: entries.length, entries: entries.slice(0, limit) }, knownFalseBlock(entries, limit));
    },
  );
  server.registerTool(
    "fix_reproduce",
    {
      description:
        "Call before fixing a bug. The test must fail with the signature three times of three. Records the suite.",
      inputSchema: z.strictObject({
        file: z.string().describe("The test's file, from the project's root."),
        test: z.string().optional().describe("The test's name, unless the file is given as file::test."),
        signature: z.string().describe("Text that the failure's message must contain."),
      }),
    },
    async (defect, extra) => reply(await reproduceDefect(defect, fixOptions(extra))),
  );
  server.registerTool(
    "fix_confirm",
    {
      description:
        "Call after the fix. The unchanged test must pass three times of three, and no other test may break.",
      inputSchema: z.strictObject({
        fixId: z.string().optional().describe("From fix_reproduce; by default the latest."),
      }),
    },
    async ({ fixId }, extra) => reply(await confirmFix(fixId, fixOptions(extra))),
  );
  return server;
}
