import { once } from "node:events";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { InvalidArgumentError } from "commander";
import untildify from "untildify";
import type { Brain } from "../../brain/brain.js";
import { type DocumentIndex, openIndex } from "../../brain/document-index.js";
import { referenceBrain } from "../../brain/reference.js";
import { brainServer } from "../../brain/server.js";
import { messageOf, UsageError } from "../../input/errors.js";
import { table } from "../../report/table.js";
import { type DefineCommand, print } from "../command.js";
import { port } from "../flags.js";
import { interrupted } from "../interrupt.js";

interface Flags {
  http?: boolean;
  port?: number;
  db?: string;
  fault?: string;
  faults?: boolean;
}

function indexAt(path: string | undefined): DocumentIndex {
  try {
    return openIndex(path);
  } catch (error) {
    throw new UsageError(`cannot open ${path}: ${messageOf(error)}`);
  }
}

function onlyOne(name: string, earlier: string | undefined): string {
  if (earlier !== undefined && earlier !== name) throw new InvalidArgumentError("A brain has one fault at a time.");
  return name;
}

/** The faults are loaded only when one is asked for. */
async function brainFor({ fault, db }: Flags): Promise<Brain> {
  if (fault === undefined) return referenceBrain(indexAt(db));
  const { faultNamed } = await import("../../brain/faults/index.js");
  const { durable, brainOn } = faultNamed(fault);
  if (db !== undefined && !durable)
    throw new UsageError(`--fault ${fault} works in memory, and cannot be used with --db`);
  return brainOn(indexAt(db));
}

async function listFaults(): Promise<void> {
  const { FAULTS } = await import("../../brain/faults/index.js");
  const rows = FAULTS.map(({ name, promise, summary }) => [name, `${promise}`, summary]);
  print(table([["fault", "promise", "what goes wrong"], ...rows]));
}

export const define: DefineCommand = (command) => {
  command
    .option("--http", "serve Streamable HTTP on 127.0.0.1 and print the address (default: stdio)")
    .option("--port <n>", "the port; implies --http (default: a free one)", port)
    .option("--db <file>", "keep the documents in this SQLite file (default: in memory)", untildify)
    .option("--fault <name>", "break one promise, in one way", onlyOne)
    .option("--faults", "list the faults")
    .action(async (flags: Flags) => {
      if (flags.faults) return listFaults();
      const brain = await brainFor(flags);
      if (flags.http || flags.port !== undefined) {
        const { serveOverHttp } = await import("../../brain/http.js");
        const server = await serveOverHttp(() => brainServer(brain), flags.port ?? 0);
        print(server.url);
        await interrupted();
        await server.close();
      } else {
        await brainServer(brain).connect(new StdioServerTransport());
        await once(process.stdin, "end");
      }
    });
};
