import { closeSync, openSync, readSync, statSync } from "node:fs";

const START_BYTES = 2048;

/** Whether writing to `path` destroys nothing: it is new, empty or a device, or `isOurs` knows it by its start. */
export function mayReplace(path: string, isOurs: (start: string) => boolean): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return !stats?.isDirectory();
  const [start, file] = [Buffer.alloc(START_BYTES), openSync(path, "r")];
  const length = readSync(file, start);
  closeSync(file);
  return length === 0 || isOurs(start.toString("utf8", 0, length));
}
