import { statSync } from "node:fs";
import { copyFile, readFile, symlink } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { glob } from "tinyglobby";
import { UsageError } from "../../input/errors.js";
import type { Place } from "./place.js";

/** A folder with exports at any depth, or a single data file. */
export function folderPlace(path: string): Place {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`there is no folder ${path}`);
  const top = stats.isDirectory() ? path : dirname(path);
  const locate = (file: string): string => (file ? join(top, file) : path);
  return {
    locate,
    async list() {
      const files = stats.isDirectory() ? await glob("**", { cwd: top, ignore: "**/node_modules" }) : [basename(path)];
      return files.sort().map((file) => {
        const { size, mtimeMs } = statSync(locate(file));
        return { path: file, size, modified: mtimeMs };
      });
    },
    readText: (file) => readFile(locate(file), "utf8"),
    // Windows lets few users make links.
    bring: (file, to) => symlink(resolve(locate(file)), to).catch(() => copyFile(locate(file), to)),
  };
}
