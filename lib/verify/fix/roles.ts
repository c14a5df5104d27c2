import { dirname, join } from "node:path";
import picomatch from "picomatch";
import { isRecord } from "../../input/tidy.js";
import { type Disk, digestOf } from "../project/disk.js";
import { fieldsOf } from "../project/packages.js";
import { View } from "../project/view.js";
import type { Runner } from "../runners/index.js";

const matcher = (globs: string[]): ((name: string) => boolean) => picomatch(globs, { dot: true });

/** Files that change how tests run merely by being there. */
const isRunnerConfig = matcher([
  "**/{vitest,vite,jest,babel}.{config,workspace,projects,setup}.*",
  "**/{.babelrc*,.mocharc*,node.config.json,setupTests.*,conftest.py,pytest.ini,tox.ini,.rspec,phpunit.xml*}",
  "**/{__mocks__,__snapshots__}/**",
  "**/*.{snap,snapshot}",
]);
const isTest = matcher(["**/*[._-]{test,spec}.*", "**/test_*.py", "**/*{Test,Tests}.{java,kt,cs}"]);
const isTestSupport = matcher([
  "**/{test,tests,__tests__,fixtures,__fixtures__,testdata}/**",
  "**/{test,spec}{-,_,}{[uU]til,[hH]elper,[sS]upport,[sS]etup}*{,/**}",
]);
const isNote = matcher(["**/*.{md,log}", "**/.gitignore"]);

const SETUP_OPTION =
  /\b(?:setupFiles\w*|global(?:Setup|Teardown)|(?:testE|e)nvironment)["']?\s*:\s*(\[[^\]]*\]|[^,\n]*)/g;

/** The files that the command names, and the setup files that the runner's configuration names. */
export function filesNamedByRunner(disk: Disk, { command }: Runner, names: string[]): string[] {
  const view = new View(disk);
  const resolveIn = (folder: string, written: string): string[] =>
    ["", ".ts", ".js", ".mjs", ".cjs"]
      .map((ending) => join(folder, written.replace("<rootDir>", ".") + ending))
      .filter((path) => view.isConfined(path) && view.kind(path) === "file");
  const named = command.flatMap((argument) => resolveIn(disk.root, argument.replace(/^--?[\w-]+=/, "")));
  const configs = names.filter((name) => /\.config\.|^package\.json$/.test(name)).map((name) => join(disk.root, name));
  const setups = [...named, ...configs].flatMap((path) =>
    [...(view.text(path)?.text ?? "").matchAll(SETUP_OPTION)]
      .flatMap(([, value = ""]) => [...value.matchAll(/["'`]([^"'`]+)["'`]/g)])
      .flatMap(([, written = ""]) => resolveIn(dirname(path), written)),
  );
  return [...named, ...setups].map((path) => disk.nameOf(path));
}

/** The test settings that stand in files which a fix may otherwise change, by where they stand. */
export function embeddedSettings(disk: Disk, { settings }: Pick<Runner, "settings">): Record<string, string> {
  const text = (name: string): string => disk.text(join(disk.root, name))?.text ?? "";
  const { scripts, jest, babel } = fieldsOf({ text: text("package.json") || "{}" });
  const { timeout_seconds: _, ...deciding } = settings;
  const pytest = (name: string): unknown => text(name).match(/^\[tool[.:]pytest.*\n(?:(?!\[).*\n?)*/gm);
  const parts = {
    "the test settings in package.json": [isRecord(scripts) && scripts.test, jest, babel],
    "the verify section of brainproof.yaml": deciding,
    "the pytest settings": [pytest("pyproject.toml"), pytest("setup.cfg")],
  };
  return Object.fromEntries(Object.entries(parts).map(([where, value]) => [where, digestOf(JSON.stringify(value))]));
}

export interface Cast {
  /** The reproducing test's file, and the files that the runner names. */
  pinned: string[];
  /** The `protected` globs of the settings. */
  protectedGlobs: string[];
  /** The files in which the suite reported tests. */
  testFiles: string[];
  /** The files that were there at the reproduction. */
  existing: string[];
}

/** `protected` must not change; a change of another `test` is reported; only `source` counts as the fix. */
export function roleOf(name: string, cast: Cast): "protected" | "test" | "note" | "source" {
  if (cast.pinned.includes(name) || isRunnerConfig(name) || matcher(cast.protectedGlobs)(name)) return "protected";
  if (isTest(name) || cast.testFiles.includes(name)) return "test";
  if (!isTestSupport(name)) return isNote(name) ? "note" : "source";
  // Fixtures and helpers are a part of the tests that use them.
  return cast.existing.includes(name) ? "protected" : "test";
}
