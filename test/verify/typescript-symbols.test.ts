import { expect, test } from "vitest";
import { scratch } from "../support/scratch.js";
import { expectClaims, tsconfig, verdictOn } from "./claims-table.js";

test("a symbol exists where it is declared or exported, and not in a comment, a string or an import", () =>
  expectClaims(
    {
      "b.ts": "export const borrowed = 1; export const passed = 2;",
      "a.ts": `import { borrowed } from "./b";
        export { passed as renamed } from "./b";
        // function ghost() {}
        const text = "function phantom() {}";
        function hidden(a: string) { function inner() {} const hidden = (b: number) => b; }
        export class Box { open() {} #secret = 1; static make() {} constructor(private size: number) {} }
        export default function main() {}
        export const { left, right: [first] } = { left: 1, right: [2] };
        export namespace Space { export interface Point { x: number } const own = 1; }`,
    },
    `true    a.ts#hidden exists
     true    a.ts#renamed exists
     false   a.ts#passed exists
     false   a.ts#ghost exists
     false   a.ts#phantom exists
     false   a.ts#borrowed exists
     false   a.ts#Promise exists
     false   a.ts#toString exists
     false   a.ts#__proto__ exists
     true    a.ts#inner exists
     unknown a.ts#open exists
     true    a.ts#Box.open exists
     true    a.ts#Box.#secret exists
     true    a.ts#Box.make exists
     true    a.ts#Box.size exists
     true    a.ts#Box.constructor exists
     false   a.ts#Box.close exists
     true    a.ts#main exists
     true    a.ts#default exists
     true    a.ts#first exists
     true    a.ts#Space.Point.x exists
     false   a.ts#Space.own exists
     true    a.ts#hidden parameter a
     false   a.ts#hidden parameter b
     absent  a.ts#ghost parameter a
     absent  a.ts#ghost calls eval
     absent  nothing.ts contains eval
     true    a.ts:5 parameter a: string
     unknown a.ts:3 parameter a
     true    a.ts:9 exists
     false   a.ts:10 exists`,
  ));

test("exports are followed through re-exports and path mappings, and are unknown behind a missing module", () =>
  expectClaims(
    {
      "tsconfig.json": tsconfig({ paths: { "@lib/*": ["./lib/*"] } }),
      "lib/deep.ts": "export function deep(n: number) {} export default 1; export type Kind = 1; const own = 1;",
      "lib/broken.ts": "export const a = (; export const b = 1;",
      "index.ts": `export * from "@lib/deep"; export * as space from "./lib/deep"; export { deep as alias } from "./lib/deep";
        export { lost } from "./gone"; export { untrue } from "./lib/deep"; const local = 1;`,
      "open.ts": 'export * from "./gone"; export const here = 1;',
      "clash.ts": 'export * from "./open"; export * from "./rival"; export * from "./outer";',
      "rival.ts": "export const here = 2;",
      "outer.ts": 'export * from "./open";',
      "damaged.ts": 'export * from "./lib/broken";',
      "main.ts": "export default function start() {}",
      "script.ts": "const global = 1;",
      "legacy.d.ts":
        "declare function legacy(a: string): void; declare namespace legacy { const extra: 1 } export = legacy;",
      "ambient.d.ts": 'declare module "thing" { export const part: 1 }',
    },
    `true    index.ts exports deep
     true    index.ts exports Kind
     true    index.ts exports alias
     true    index.ts#alias parameter n: number
     true    index.ts#space.deep parameter n
     false   index.ts#space member own
     false   index.ts exports default
     false   index.ts exports own
     false   index.ts exports local
     unknown index.ts exports lost
     unknown index.ts exports untrue
     unknown index.ts#lost exists
     true    open.ts exports here
     unknown open.ts exports anything
     unknown clash.ts exports here
     unknown outer.ts exports anything
     unknown outer.ts#anything exists
     unknown damaged.ts exports b
     unknown damaged.ts exports c
     unknown lib/broken.ts#b exists
     true    main.ts exports default
     unknown main.ts exports start
     false   script.ts exports global
     true    script.ts#global exists
     true    legacy.d.ts exports extra
     false   legacy.d.ts exports call
     true    legacy.d.ts#legacy parameter a: string
     unknown ambient.d.ts exports part
     unknown index.ts#deep exports n`,
  ));

test("CommonJS exports are read, and are unknown where they are put together at run time", () =>
  expectClaims(
    {
      "object.cjs":
        "function run(task) { helper(); } function helper() {} module.exports = { run, stop() {}, n: f() };",
      "named.js":
        'exports.one = function (a) {}; module.exports.two = 2; Object.defineProperty(exports, "three", { value: 3 });',
      "whole.js": "module.exports = function whole(input) {}; module.exports.extra = 1;",
      "through.js": 'module.exports = require("./named");',
      "spread.js": 'module.exports = { ...require("./gone"), own: 1 };',
      "assigned.js": "exports.a = 1; Object.assign(module.exports, { b: 2 });",
      "computed.js": 'exports.a = 1; for (const name of ["b"]) exports[name] = 1;',
      "lost.js": "exports.early = 1; module.exports = { kept: 1 }; exports.late = 1;",
      "either.js": "if (process.env.X) module.exports = { a: 1 }; else module.exports = { b: 1 };",
      "later.js": "const api = { a: 1 }; api.b = 2; module.exports = api;",
      "absent.js": 'module.exports = require("./gone");',
      "uses.js": 'const fs = require("fs"); const { one } = require("./named"); exports.x = 1;',
      "umd.js":
        "(function (root, make) { make(typeof exports === 'object' ? exports : root); })(this, (out) => { out.a = 1; });",
      "bundle.js": "function inner(exports) { exports.a = 1; } exports.b = 1;",
      "star.mjs": 'export * from "./object.cjs";',
      "old.js": "function Old() {} Old.prototype.greet = function (who) {}; module.exports = Old;",
      "class.js": "class Store { get() {} static open() {} } module.exports = Store;",
      "stars.js": 'exports.a = 1; __exportStar(require("./named"), exports);',
    },
    `true    object.cjs exports run
     true    object.cjs exports stop
     false   object.cjs exports helper
     false   object.cjs exports toString
     true    object.cjs#run parameter task
     true    object.cjs#run calls helper
     unknown object.cjs#run parameter task: string
     true    named.js exports one
     true    named.js exports two
     true    named.js exports three
     false   named.js exports four
     unknown named.js exports default
     true    named.js#one parameter a
     true    whole.js exports extra
     false   whole.js exports name
     true    whole.js#whole parameter input
     true    through.js exports one
     unknown spread.js exports other
     true    assigned.js exports b
     false   assigned.js exports c
     true    computed.js exports b
     true    lost.js exports kept
     unknown lost.js exports early
     unknown lost.js exports late
     unknown either.js exports a
     true    later.js exports b
     unknown absent.js exports a
     false   uses.js#fs exists
     false   uses.js#one exists
     unknown umd.js exports a
     unknown bundle.js exports a
     true    bundle.js exports b
     unknown star.mjs exports run
     true    old.js#Old.prototype.greet parameter who
     false   old.js#module exists
     false   class.js exports get
     true    class.js#Store member get
     unknown stars.js exports one`,
  ));

test("members include inherited ones, and are unknown where the type is open", () =>
  expectClaims(
    {
      "a.ts": `import { Gone, type Lost } from "./gone";
        class Base<T> { item!: T; protected reset(): void {} }
        export class User extends Base<string> { id = 1; readonly port = 80; nick?: string; get age(): number { return 1; } }
        export class Orphan extends Gone { own = 1; }
        export class Grandchild extends Orphan {}
        export interface Adopted extends Lost { own: 1 }
        export type Part = Partial<Adopted>;
        export type Mixed = Lost & { own: 1 };
        export interface Bag { size: number; [key: string]: unknown }
        export type Events = { [key: \`on\${string}\`]: 1 };
        export type Shape = { kind: "a"; radius: number } | { kind: "b"; side: number };
        export type Slim = Omit<User, "id">;
        export type Wrap<T> = T & { own: 1 };
        export type Same<T> = { [K in keyof T]: T[K] };
        export enum Colour { Red }
        export const config = { db: { host: "h" } };
        export const loose: any = {};
        export const table: Record<string, number> = { a: 1 };
        export interface Merged { a: 1 } export interface Merged { b: 2 }
        interface Wide { a: 1; b?: 2 } export class Narrow implements Wide { a = 1 as const }
        export class Both { static make(a: string) {} make(b: number) {} }
        export function plain() {}
        export const Anonymous = class { run() {} };
        export declare const orphan: Orphan;
        declare function mixin<B extends new (...args: any[]) => object>(base: B): B & (new (...args: any[]) => { mixed: 1 });
        export class Blend extends mixin(Orphan) {}`,
      "b.js": `export class Counter { constructor() { this.count = 0; } }
        export const state = { a: 1 }; state.b = 2;`,
      "c.js": "export class Open { constructor(options) { Object.assign(this, options); } }",
    },
    `true    a.ts#User member item: string
     false   a.ts#User member item: T
     true    a.ts#User member reset
     true    a.ts#User member id: number
     unknown a.ts#User member port: number
     false   a.ts#User member port: string
     true    a.ts#User member nick?: string
     true    a.ts#User member nick: string
     false   a.ts#User member id?: number
     true    a.ts#User member age: number
     false   a.ts#User member name
     false   a.ts#User member length
     unknown a.ts#User member toString
     true    a.ts#Orphan member own
     unknown a.ts#Orphan member other
     unknown a.ts#Grandchild member other
     unknown a.ts#orphan member other
     unknown a.ts#Blend member other
     unknown a.ts#Adopted member other
     unknown a.ts#Part member other
     unknown a.ts#Mixed member other
     true    a.ts#Bag member size: number
     unknown a.ts#Bag member anything
     unknown a.ts#Events member onClick
     false   a.ts#Events member click
     true    a.ts#Shape member kind
     unknown a.ts#Shape member radius
     false   a.ts#Shape member area
     false   a.ts#Slim member id
     true    a.ts#Slim member item
     unknown a.ts#Wrap member other
     unknown a.ts#Same member other
     true    a.ts#Colour member Red
     false   a.ts#Colour member Blue
     false   a.ts#Colour member toFixed
     true    a.ts#config.db member host: string
     false   a.ts#config.db member port
     unknown a.ts#loose member a
     unknown a.ts#table member b
     true    a.ts#Merged member b
     false   a.ts#Narrow member b
     true    a.ts#Both.make parameter a
     true    a.ts#Both.make parameter b
     unknown a.ts#plain member bind
     true    a.ts#Anonymous member run
     true    b.js#Counter member count
     false   b.js#Counter member total
     true    b.js#state member b
     unknown c.js#Open member anything`,
  ));

test("an installed package is read through its own types, whichever way it ships them", async () => {
  const manifest = (name, more = {}) => JSON.stringify({ name, version: "2.3.1", ...more });
  await expectClaims(
    {
      "package.json": JSON.stringify({ dependencies: { uninstalled: "1", typed: "^1.0.0" } }),
      "node_modules/typed/package.json": manifest("typed", {
        exports: { ".": { types: "./t.d.ts" }, "./sub": "./sub.js" },
      }),
      "node_modules/typed/t.d.ts": "export declare function open(path: string): number;",
      "node_modules/typed/sub.d.ts": "export declare const sub: 1;",
      "node_modules/@scope/bare/package.json": manifest("@scope/bare"),
      "node_modules/@scope/bare/index.js": "exports.go = function (far) {};",
      "node_modules/outside/package.json": manifest("outside"),
      "node_modules/outside/index.js": "function helper() {} exports.undeclared = helper;",
      "node_modules/@types/outside/index.d.ts": "export function described(): void;",
      "node_modules/@types/phantom/index.d.ts": "export function described(): void;",
      "typed/notes.txt": "a folder of the project that has the package's name",
    },
    `true    typed exports open
     false   typed exports close
     true    typed#open returns number
     true    typed/sub exports sub
     true    typed version ^2.3
     false   typed version ^1.0.0
     true    typed version 2.0.0 - 2.4.0
     false   typed/missing.ts exists
     true    @scope/bare exists
     true    @scope/bare#go parameter far
     unknown @scope/bare/nothing exists
     true    outside exports described
     unknown outside exports undeclared
     unknown outside#undeclared exists
     false   outside exports helper
     false   phantom exists
     absent  phantom exports described
     absent  phantom version 1
     unknown uninstalled exists
     unknown uninstalled version 1
     true    node:fs exists
     true    node:fs exports readFile`,
  );
});

test("a file is compiled under the config that includes it, also through references", () =>
  expectClaims(
    {
      "tsconfig.json": '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] } // a comment',
      "tsconfig.app.json": `{ "extends": "./base.json", "include": ["src"] }`,
      "base.json": tsconfig({ composite: true, paths: { "~/*": ["./src/*"] } }),
      "src/a.ts": 'export * from "~/b"; export const id: Id = "";',
      "src/b.ts": "export const b = 1;",
      "src/global.d.ts": "type Id = string;",
    },
    `true  src/a.ts exports b
     false src/a.ts exports c
     true  src/a.ts typechecks
     true  tsconfig.json typechecks
     true  . typechecks`,
  ));

test("a refutation shows the real signature or the nearest names", async () => {
  const root = scratch({
    "tsconfig.json": tsconfig(),
    "pay.ts": "export class Pay {\n  charge(amount: number,\n    key: string): boolean {\n    return true;\n  }\n}\n",
  });
  const signature = "pay.ts:2: 'charge(amount: number, key: string): boolean'";
  expect(await verdictOn(root, "pay.ts#Pay.charge parameter key: string")).toMatchObject({
    status: "VERIFIED",
    evidence: signature,
  });
  expect((await verdictOn(root, "pay.ts#Pay.charge returns string")).evidence).toBe(signature);
  expect((await verdictOn(root, "pay.ts#Pay.charge parameter amont")).evidence).toBe(
    `${signature}; no such parameter; nearest: amount`,
  );
  expect((await verdictOn(root, "pay.ts#Pay.chrage exists")).evidence).toBe(
    `pay.ts:1: 'export class Pay {'; no member "chrage"; nearest: charge`,
  );
  expect((await verdictOn(root, "pay.ts#Pey exists")).evidence).toBe(
    `pay.ts:1: 'export class Pay {'; no symbol "Pey"; nearest: Pay`,
  );
  expect((await verdictOn(root, "pey.ts exists")).evidence).toContain("nearest: pay.ts");
});
