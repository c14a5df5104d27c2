import { statSync } from "node:fs";
import { copyFile, readFile, symlink } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { glob } from "tinyglobby";
import { UsageError } from "../../input/errors.js";
export interface PlacedFile {
  /** From the place's top, with forward slashes. */
  path: string;
  size: number;
  /** In milliseconds since 1970. */
  modified: number;
}

/** Where exports lie: a folder, or a prefix in S3. */
export interface Place {
  /** Where a person finds a path; the place itself for an empty one. */
  locate(path: string): string;
  list(): Promise<PlacedFile[]>;
  readText(path: string): Promise<string>;
  /** Makes a file readable at the local path `to`. */
  bring(path: string, to: string): Promise<void>;
}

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
