import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { ServerProcess } from "./server-process.js";

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Starts a server that is reached over HTTP, and waits until it takes connections at `url`. */
export async function startListening(server: ServerProcess, url: URL, timeoutMs: number): Promise<void> {
  const { stdout } = await server.start();
  stdout.on("data", (chunk: string) => server.output.add(chunk));
  for (const until = Date.now() + timeoutMs; !server.ending && Date.now() < until; await sleep(50)) {
    const socket = connect({ host: url.hostname.replace(/[[\]]/g, ""), port: Number(url.port) });
    const isOpen = await once(socket, "connect").then(
      () => true,
      () => false,
    );
    socket.destroy();
    if (isOpen) return;
  }
  const waited = server.ending
    ? ""
    : ` after ${timeoutMs / 1000} s; give it {{port}} in args or env, or raise start_timeout_s`;
  throw new Error(`nothing listens on port ${url.port}${waited}`);
}
