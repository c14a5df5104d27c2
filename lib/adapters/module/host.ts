// The program that runs a user's module: node host.js FILE TMP. It ends when its parent lets go of it, or dies.
import { pathToFileURL } from "node:url";
import { OPERATION_NAMES } from "../../contract/operations/index.js";
import { messageOf } from "../../input/errors.js";
import { callMethod, methodNames } from "../methods.js";
import { CLOSE_MS, type HostMessage, type HostRequest, type ModuleAdapter } from "./protocol.js";

const [file = "", tmp = ""] = process.argv.slice(2);
const send = (message: HostMessage): void => void process.send?.(message, undefined, undefined, () => {});
const failing =
  (what: string) =>
  (error: unknown): never => {
    throw new Error(`${what}: ${messageOf(error)}`);
  };

async function start(): Promise<ModuleAdapter> {
  const { default: exported } = await import(pathToFileURL(file).href).catch(failing("cannot be loaded"));
  // TypeScript compiles a default export to CommonJS as `exports.default`.
  const create = exported?.default ?? exported;
  if (typeof create !== "function")
    throw new Error("has no function as its default export; write `export default async ({ tmp }) => ({ … })`");
  const adapter: ModuleAdapter | undefined = await (async () => create({ tmp }))().catch(failing("threw at its start"));
  if (adapter && methodNames(adapter).length) return adapter;
  throw new Error(`returns no known method; give it any of ${OPERATION_NAMES.join(", ")}`);
}

let started: ModuleAdapter | undefined;
process.on("disconnect", async () => {
  setTimeout(process.exit, CLOSE_MS);
  await (async () => started?.close?.())().catch((error: unknown) =>
    console.error(`${file}: close threw: ${messageOf(error)}`),
  );
  process.exit();
});
process.on("message", ({ id, name, args }: HostRequest) =>
  callMethod(started ?? {}, name, args).then(
    (reply) => send({ id, reply }),
    (error: unknown) => send({ id, problem: `it is not JSON: ${messageOf(error)}` }),
  ),
);

try {
  started = await start();
  send({ id: 0, methods: methodNames(started) });
} catch (error) {
  send({ id: 0, problem: messageOf(error) });
}
