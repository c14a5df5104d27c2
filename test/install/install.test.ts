import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { satisfies } from "semver";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packagePath } from "../../lib/system/package.js";

const root = mkdtempSync(join(tmpdir(), "brainproof-install-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

const SOURCES = {
  async "the tarball"() {
    // It packs the build that is there, since other suites may be using it. The git install builds its own.
    await execa("npm", ["pack", "--ignore-scripts", "--pack-destination", root], { cwd: packagePath() });
    return join(
      root,
      readdirSync(root).find((name) => name.endsWith(".tgz")),
    );
  },
  "a git URL": async () => `git+${pathToFileURL(packagePath())}`,
};

const PROGRAM = `
import { type RunDocument, run } from "brainproof";
import { type CreateAdapter, defineCheck } from "brainproof";
import * as verify from "brainproof/verify";

const document: RunDocument = await run({ cases: ["DDP-002"], reps: 1 });
// @ts-expect-error: the types are real, so a wrong option is refused.
const wrong = () => run({ reps: "many" });
export const adapter: CreateAdapter = async () => ({ delete: ({ source_id }) => ({ deleted: source_id.length > 0 }) });
// @ts-expect-error: a reply of the wrong shape is refused.
export const misshapen: CreateAdapter = () => ({ search: () => ({ hits: [] }) });
export const check = defineCheck<number>({ decide: (most, { own }) => ({ passed: own.length <= most, expected: "", found: "" }) });
console.log(document.totals.pass, typeof wrong, Object.keys(verify).length > 0);
`;

const CDK_APP = `
import { App, Stack } from "aws-cdk-lib";
import { Brainproof } from "brainproof/stack";

const app = new App({ outdir: "cdk.out" });
new Brainproof(new Stack(app, "Mine"), "Brainproof");
console.log(Object.values(app.synth().getStackByName("Mine").template.Resources).map((each) => each.Type).join());
`;

const chosen = Object.keys(SOURCES).filter((name) => name.includes(process.env.INSTALL_FROM ?? ""));

describe.each(chosen)("installed from %s into an empty folder", (name) => {
  const cwd = join(root, name.replaceAll(" ", "-"));
  const brainproof = (...args) => execa(join(cwd, "node_modules/.bin/brainproof"), args, { cwd, reject: false });

  beforeAll(async () => {
    mkdirSync(cwd);
    writeFileSync(join(cwd, "package.json"), '{"type": "module", "private": true}');
    await execa("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", await SOURCES[name]()], { cwd });
  });

  test("run passes", async () => {
    expect(await brainproof("run", "--reps", "1")).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("0 failed, 0 errors"),
    });
  });

  test("neither the CDK nor DuckDB was downloaded, and a command that needs one says what to install", async () => {
    expect(
      ["aws-cdk-lib", "constructs", "@duckdb"].filter((each) => existsSync(join(cwd, "node_modules", each))),
    ).toEqual([]);
    expect(await brainproof("sql", "SELECT 1")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('npm install "@duckdb/node-api@'),
    });
  });

  test("the AWS SDK is the one that was tested, since later releases need Node 22", () => {
    const locked = JSON.parse(readFileSync(packagePath("package-lock.json"), "utf8")).packages;
    const sdk = Object.keys(locked).filter(
      (path) => /^node_modules\/@(aws-sdk|smithy)\//.test(path) && locked[path].inBundle,
    );
    expect(sdk).toEqual(expect.arrayContaining(["node_modules/@aws-sdk/core", "node_modules/@smithy/core"]));
    for (const path of sdk) {
      const { version, engines } = JSON.parse(
        readFileSync(join(cwd, "node_modules/brainproof", path, "package.json"), "utf8"),
      );
      expect([path, version, satisfies("20.20.0", engines?.node ?? "*")]).toEqual([path, locked[path].version, true]);
    }
    expect(existsSync(join(cwd, "node_modules/@aws-sdk"))).toBe(false);
  });

  test("an adapter in code runs", async () => {
    copyFileSync(packagePath("docs/examples/adapter.mjs"), join(cwd, "adapter.mjs"));
    writeFileSync(join(cwd, "mine.yaml"), "connect: { module: ./adapter.mjs }");
    expect((await brainproof("run", "DEL-001", "--target", "mine.yaml")).stdout).toContain("3 passed");
  });

  test("the library imports with its types", async () => {
    writeFileSync(join(cwd, "program.ts"), PROGRAM);
    const options = [
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2023",
      "--skipLibCheck",
      "--types",
      "node",
      "--typeRoots",
      packagePath("node_modules/@types"),
    ];
    await execa(packagePath("node_modules/.bin/tsc"), [...options, "program.ts"], { cwd });
    expect((await execa(process.execPath, ["program.js"], { cwd })).stdout).toBe("1 function true");
  });

  test("a user's own CDK app synthesises the construct", async () => {
    for (const peer of ["aws-cdk-lib", "constructs"])
      symlinkSync(packagePath("node_modules", peer), join(cwd, "node_modules", peer));
    writeFileSync(join(cwd, "app.js"), CDK_APP);
    expect((await execa(process.execPath, ["app.js"], { cwd })).stdout).toContain("AWS::StepFunctions::StateMachine");
  });
});
