import { Command, CommanderError } from "commander";
import { codeOf, messageOf, UsageError } from "../input/errors.js";
import { onNotice } from "../system/notices.js";
import { VERSION } from "../system/package.js";
import { type DefineCommand, notify } from "./command.js";
import { EXIT, type ExitStatus } from "./exit-status.js";

/** Each command lives in `commands/NAME.ts`, which is loaded only when it is asked for. */
const COMMANDS: Record<string, string> = {
  run: "run cases against a brain",
  explore: "find faults with generated histories, and shrink them",
  bench: "measure retrieval quality, latency and scale",
  resume: "take up a run's unfinished and errored repetitions",
  cancel: "stop a run and clean up after it",
  runs: "list the stored runs, newest first",
  prune: "remove old runs from the local store",
  show: "print a stored run",
  compare: "tell a regression between two runs from noise",
  report: "write a run as pages, JUnit XML, Markdown, CSV or JSON",
  rescore: "judge a run's stored traces again, as a new run",
  replay: "repeat one repetition, and shrink its failure",
  serve: "serve the pages and the API on this machine",
  sql: "query repetitions with SQL",
  cases: "list and validate cases",
  init: "draft a profile for a server",
  doctor: "try a target and a model, and say what to change",
  calibrate: "measure a judge on answers whose verdict is known",
  matrix: "show which case catches which fault of the reference brain",
  verify: "check claims about code with the compiler, a parser or a test run",
  fix: "prove a fix: reproduce the failure before, confirm the pass after",
  brain: "start the reference brain",
};

export async function main(args: string[]): Promise<ExitStatus> {
  let status: ExitStatus = EXIT.passed;
  const program = new Command("brainproof").description("Tests MCP memory servers.").version(VERSION).exitOverride();
  const wanted = args[0] === "help" ? args[1] : args[0];
  // A reader such as `head` may leave early, or the terminal close; a run still has to clean up.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      if (codeOf(error) !== "EPIPE" && codeOf(error) !== "EIO") throw error;
    });
  }
  onNotice(notify);
  try {
    for (const [name, description] of Object.entries(COMMANDS)) {
      const command = program.command(name).description(description);
      if (name !== wanted) continue;
      const { define }: { define: DefineCommand } = await import(`./commands/${name}.js`);
      define(command, (reported) => {
        status = reported;
      });
    }
    await program.parseAsync(args, { from: "user" });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.passed : EXIT.usage;
    notify(process.env.BRAINPROOF_DEBUG && error instanceof Error ? `${error.stack}` : messageOf(error));
    return error instanceof UsageError ? EXIT.usage : EXIT.inconclusive;
  }
}
