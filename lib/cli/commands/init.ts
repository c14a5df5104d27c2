import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import untildify from "untildify";
import { stringify } from "yaml";
import type { Connect } from "../../adapters/connect-schema.js";
import { mappingsOf } from "../../adapters/mappings.js";
import { connect } from "../../adapters/mcp/connection.js";
import { candidateOf } from "../../adapters/mcp/draft/candidate.js";
import { explore } from "../../adapters/mcp/draft/explore.js";
import { type Exploration, guessOperations } from "../../adapters/mcp/draft/guess.js";
import { profileText, settingsText } from "../../adapters/mcp/draft/write.js";
import { profileSchema, type Target } from "../../adapters/profile.js";
import { toolAdapter } from "../../adapters/tool-adapter.js";
import { readAwsSecret } from "../../config/aws-secret.js";
import { createSecrets } from "../../config/secret.js";
import type { Tool } from "../../contract/adapter.js";
import { refine } from "../../diagnose/trials/refine.js";
import { messageOf, UsageError } from "../../input/errors.js";
import { describeIssue, issuesOf } from "../../input/issues.js";
import { suggest } from "../../input/suggest.js";
import { readTextFile } from "../../input/text-file.js";
import { counted } from "../../system/plain-text.js";
import { type DefineCommand, print } from "../command.js";
import { amount } from "../flags.js";
import { finishing } from "../interrupt.js";

interface Flags {
  name: string;
  dir: string;
  env?: string[];
  arg?: string[];
  url?: string;
  bearerEnv?: string;
  startTimeout?: number;
  writeTool?: string;
  sample: boolean;
  force?: boolean;
}

/** `NAME=value` is written down; `NAME` alone is read from the environment each time. */
function environmentOf(pairs: string[]): Connect["env"] {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [name = "", ...value] = pair.split("=");
      return [name, value.length ? value.join("=") : { env: name }];
    }),
  );
}

function connectOf(server: string[], { env, url, bearerEnv, startTimeout, dir }: Flags): Connect {
  // A whole command line in one pair of quotes is split at its spaces.
  const [first = "", ...args] =
    server.length === 1 && !existsSync(`${server[0]}`) ? `${server[0]}`.trim().split(/\s+/) : server;
  const cwd = relative(dir, ".");
  return {
    ...(/^https?:\/\//i.test(first) ? { url: first } : { command: first, ...(cwd && { cwd }) }),
    ...(args.length > 0 && { args }),
    ...(url && { url }),
    ...(env && { env: environmentOf(env) }),
    ...(startTimeout && { start_timeout_s: startTimeout }),
    ...(bearerEnv && { auth: { bearer: { env: bearerEnv } } }),
  };
}

/** The values of `--arg`, each for an argument that some tool has. */
function givenArguments(pairs: string[], tools: Tool[]): Record<string, string> {
  const slotsOf = (tool: Tool): string[] =>
    candidateOf("search", tool, { given: {}, learnt: {} }, String).slots.map(({ name }) => name);
  const known = [...new Set(tools.flatMap(slotsOf))];
  const entries = pairs.map((pair) => {
    const [name = "", ...value] = pair.split("=");
    if (!value.length) throw new UsageError(`--arg ${pair}: write it as NAME=VALUE`);
    if (!known.includes(name)) throw new UsageError(`--arg: no tool takes "${name}"; ${suggest(name, known)}`);
    return [name, value.join("=")];
  });
  return Object.fromEntries(entries);
}

function targetOf(connection: Connect, name: string): Target {
  const parsed = profileSchema.safeParse({ connect: connection }, { reportInput: true });
  if (!parsed.success) throw new UsageError(issuesOf(parsed.error).map(describeIssue).join("\n"));
  return { ...parsed.data, connect: { ...connection, cwd: resolve(".") }, name, lines: {} };
}

async function init(server: string[], flags: Flags): Promise<void> {
  const { name, dir } = flags;
  if (!/^\w[\w.-]*$/.test(name) || name === "brainproof")
    throw new UsageError('--name takes letters, digits and dashes, and not "brainproof"');
  const profileFile = join(dir, `${name}.yaml`);
  if (existsSync(profileFile) && flags.force && !/^connect\s*:/m.test(readTextFile(profileFile)))
    throw new UsageError(`${profileFile} is not a profile, so --force does not replace it; choose another --name`);
  if (existsSync(profileFile) && !flags.force)
    throw new UsageError(`${profileFile} exists; choose another --name, or replace it with --force`);
  try {
    mkdirSync(dir, { recursive: true });
  } catch (error) {
    throw new UsageError(`--dir ${dir} cannot be written to: ${messageOf(error)}`);
  }
  const written = connectOf(server, flags);
  const target = targetOf(written, name);
  const connection = connect(target, createSecrets({ readAwsSecret }));
  try {
    const { tools } = await toolAdapter(target, connection).capabilities();
    print(`The server has ${counted(tools.length, "tool")}: ${tools.map((tool) => tool.name).join(", ")}`);
    const speaksContract = mappingsOf(target, tools).ingest !== undefined;
    const choices = { writeTool: flags.writeTool, given: givenArguments(flags.arg ?? [], tools) };
    async function draft(): Promise<Exploration> {
      const explored = await explore(target, connection, tools, choices);
      await refine(target, connection, explored);
      return explored;
    }
    const exploration = speaksContract
      ? undefined
      : flags.sample
        ? await finishing(draft())
        : guessOperations(target, tools, choices);
    for (const [operation, { mapping, tried }] of Object.entries(exploration?.ops ?? {})) {
      print(`  ${operation.padEnd(7)} ${mapping.tool}${tried ? "" : " (a guess)"}`);
    }
    for (const remark of exploration?.remarks ?? []) print(remark);
    writeFileSync(profileFile, profileText(written, tools, exploration));
  } finally {
    await connection.close();
  }

  const settingsFile = ["brainproof.yml", "brainproof.yaml"].map((file) => join(dir, file)).find(existsSync);
  if (settingsFile) {
    print(
      `Wrote ${profileFile}. ${settingsFile} is left as it is; to name the target there, add:\n${stringify({ targets: { [name]: `${name}.yaml` } })}Next: brainproof doctor --target ${profileFile}`,
    );
  } else {
    writeFileSync(join(dir, "brainproof.yaml"), settingsText(name, `${name}.yaml`));
    print(
      `Wrote ${profileFile} and ${join(dir, "brainproof.yaml")}.\nNext${dir === "." ? "" : `, in ${dir}`}: brainproof doctor`,
    );
  }
}

export const define: DefineCommand = (command) => {
  command
    .usage("[options] URL | -- COMMAND [ARGS...]")
    .argument("<server...>", "the server's address, or the command that starts it")
    .option("--name <name>", "the target's name, and its file's", "brain")
    .option("--dir <dir>", "where to write the files", untildify, ".")
    .option(
      "--env <NAME[=VALUE]>",
      "a variable for the command; without a value it is passed on as a secret",
      (pair, earlier: string[] = []) => [...earlier, pair],
    )
    .option(
      "--arg <NAME=VALUE>",
      "a value for a tool's argument that only you can know, such as vault=work",
      (pair, earlier: string[] = []) => [...earlier, pair],
    )
    .option("--url <address>", "where the command's server listens, such as http://127.0.0.1:{{port}}/mcp")
    .option("--bearer-env <NAME>", "the variable that holds a bearer token for the address")
    .option("--start-timeout <seconds>", "how long the server may take to answer first", amount())
    .option("--write-tool <name>", "the tool that stores a document; by naming it you vouch that it only adds")
    .option("--no-sample", "call no tool (default: store, find and delete samples to learn the replies)")
    .option("--force", "replace an existing profile")
    .action(init);
};
