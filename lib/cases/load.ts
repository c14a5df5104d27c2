import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import type { Config } from "../config/load.js";
import { UsageError } from "../input/errors.js";
import { readYaml } from "../input/yaml-source.js";
import { packagePath } from "../system/package.js";
import { parseCase, type Warn } from "./parse.js";
import type { Case } from "./schema.js";

/** Hidden files, editors' lock files and the settings file can lie beside cases without being any. */
const NOT_A_CASE = /^(\.|~\$|node_modules$|__MACOSX$|brainproof\.ya?ml$)/;

function filesUnder(path: string, visited: Set<string>): string[] {
  if (!existsSync(path)) throw new UsageError(`${path}: no such file or folder`);
  const real = realpathSync(path);
  if (visited.has(real)) return [];
  visited.add(real);
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => !NOT_A_CASE.test(name))
    .sort()
    .map((name) => join(path, name))
    .filter((child) => /\.ya?ml$/i.test(child) || statSync(child, { throwIfNoEntry: false })?.isDirectory())
    .flatMap((child) => filesUnder(child, visited));
}

/** Loads case files, and folders of them. Every broken file is reported, in one `UsageError`. */
export function loadCases(paths: string[], warn?: Warn): Case[] {
  const visited = new Set<string>();
  const files = paths.flatMap((path) => filesUnder(path, visited));
  if (!files.length) throw new UsageError(`${paths.join(", ")}: there is no .yaml or .yml file here`);
  const problems: string[] = [];
  const owners = new Map<string, string>();
  const cases = files.flatMap((file) => {
    try {
      const source = readYaml(file);
      const testCase = parseCase(source, warn);
      // Ids name folders in the store, and some file systems ignore letter case.
      const owner = owners.get(testCase.test_id.toLowerCase());
      if (owner) throw new UsageError(`${source.locate(["test_id"])}: ${owner} has the id ${testCase.test_id} too`);
      owners.set(testCase.test_id.toLowerCase(), file);
      return [testCase];
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      problems.push(error.message);
      return [];
    }
  });
  if (problems.length) throw new UsageError(problems.join("\n"));
  return cases;
}

/** The files of the bundled cases with these ids, if each has one. Reading all of them takes longer than a short run. */
function bundledFiles(ids: string[]): string[] | undefined {
  const files = filesUnder(packagePath("cases"), new Set());
  const named = ids.flatMap(
    (id) => files.find((file) => basename(file).toLowerCase() === `${id}.yaml`.toLowerCase()) ?? [],
  );
  return named.length === ids.length ? named : undefined;
}

/** The cases of the configured folders, or else the bundled ones. With `ids`, those that are not named may be left out. */
export function loadConfiguredCases(config: Config, warn?: Warn, ids: string[] = []): Case[] {
  const folders = config.settings.cases?.map((path) => relative(".", resolve(config.dir, path)) || ".");
  return loadCases(folders ?? (ids.length ? bundledFiles(ids) : undefined) ?? [packagePath("cases")], warn);
}
