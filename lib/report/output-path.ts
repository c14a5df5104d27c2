import { accessSync, constants, existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { STORE_ENTRIES } from "../store/keys.js";

/** A path with its links followed, as far as it exists. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  if (existsSync(absolute)) return realpathSync(absolute);
  const isLink = lstatSync(absolute, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink
    ? realPath(resolve(dirname(absolute), readlinkSync(absolute)))
    : join(realPath(dirname(absolute)), basename(absolute));
}

function checkWritable(path: string, isFolder: boolean): void {
  let existing = resolve(path);
  while (!existsSync(existing)) existing = dirname(existing);
  const needsFolder = isFolder || existing !== resolve(path);
  if (statSync(existing).isDirectory() !== needsFolder)
    throw new Error(`${existing} is ${needsFolder ? "not " : ""}a folder`);
  accessSync(existing, constants.W_OK);
}

/** Throws if a report cannot be written there, or would land among the store's own files. */
export function checkOutputPath(path: string, isFolder: boolean, storeDir?: string): void {
  if (!path) throw new Error("the path is empty");
  checkWritable(path, isFolder);
  if (storeDir !== undefined && STORE_ENTRIES.test(relative(realPath(storeDir), realPath(path))))
    throw new Error("the store keeps its runs there");
}
