import { closeSync, lstatSync, openSync, readSync, statSync } from "node:fs";

const START_BYTES = 2048;

function startOf(path: string): string {
  const [start, file] = [Buffer.alloc(START_BYTES), openSync(path, "r")];
  const length = readSync(file, start);
  closeSync(file);
  return start.toString("utf8", 0, length);
}

/** Whether writing to `path` destroys nothing: it is new, empty or a device, or `isOurs` knows it by its start. */
export function mayReplace(path: string, isOurs: (start: string) => boolean): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return !stats?.isDirectory();
  const start = startOf(path);
  return start === "" || isOurs(start);
}

/** Whether `path` is a plain file that `isOurs` knows by its start. A link or an empty file is somebody else's. */
export const mayRemove = (path: string, isOurs: (start: string) => boolean): boolean =>
  lstatSync(path).isFile() && isOurs(startOf(path));
