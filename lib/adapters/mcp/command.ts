import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import type { Secrets } from "../../config/secret.js";
import { packagePath } from "../../system/package.js";
import { type Connect, isDisposable, type Profile, revealAll } from "../profile.js";
import type { ChildCommand } from "./child-transport.js";

/** The binary of an installed copy of `name@version`, looked for from `cwd` and then from our own package. */
function installedBinary(spec: string, cwd: string): string | undefined {
  const at = spec.lastIndexOf("@");
  const name = spec.slice(0, at);
  const folders = [cwd, packagePath()].flatMap((start) => createRequire(join(start, "_")).resolve.paths(name) ?? []);
  for (const file of folders.map((folder) => join(folder, name, "package.json")).filter(existsSync)) {
    const { version, bin }: { version: string; bin?: string | Record<string, string> } = JSON.parse(
      readFileSync(file, "utf8"),
    );
    const binary = typeof bin === "string" ? bin : Object.values(bin ?? {})[0];
    if (binary && version === spec.slice(at + 1)) return join(dirname(file), binary);
  }
  return undefined;
}

function programOf(connect: Connect): [string, ...string[]] {
  if (connect.package) {
    const binary = installedBinary(connect.package, connect.cwd ?? process.cwd());
    return binary ? [process.execPath, binary] : ["npx", "--yes", connect.package];
  }
  // This very installation, which need not be on the PATH and may have moved since a run was planned.
  if (connect.command === "brainproof") return [process.execPath, packagePath("dist/bin/brainproof.js")];
  return [connect.command ?? ""];
}

/** How to start a profile's server. `tmp` gives the folder that `{{tmp}}` stands for. */
export async function commandOf(profile: Profile, secrets: Secrets, tmp: () => string): Promise<ChildCommand> {
  const { connect } = profile;
  const env = { ...getDefaultEnvironment(), ...(await revealAll(connect.env ?? {}, secrets, tmp)) };
  const given = Object.values(await revealAll(connect.args ?? [], secrets, tmp));
  const [command, ...args] = programOf(connect);
  // A server that holds the user's data may be in the middle of saving it.
  const graceS = isDisposable(profile) ? 0.5 : 5;
  return {
    command,
    args: [...args, ...given],
    env,
    cwd: connect.cwd,
    graceS,
  };
}
