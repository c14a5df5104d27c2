import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** A path inside the installed brainproof package, whether this runs from the source or from dist/. */
export function packagePath(...parts: string[]): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "package.json")) && dirname(folder) !== folder) folder = dirname(folder);
  return join(folder, ...parts);
}

/** Written out so that a bundled handler needs no package.json; a test keeps the two equal. */
export const VERSION = "0.1.0";

/** The version range that brainproof asks of an optional peer dependency. */
export function peerRange(name: string): string | undefined {
  const manifest: { peerDependencies?: Record<string, string> } = JSON.parse(
    readFileSync(packagePath("package.json"), "utf8"),
  );
  return manifest.peerDependencies?.[name];
}
