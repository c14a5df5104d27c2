import { test } from "vitest";
import { expectClaims } from "./claims-table.js";

test("defaults, options and required parameters, also where the body supplies them", () =>
  expectClaims(
    {
      "a.ts": `const LIMIT = 2 ** 10;
        interface Opts { retries?: number; url: string; delay?: number }
        export function link(opts: Opts, size = LIMIT, tag?: string) { return opts.retries ?? 3; }
        export function wait({ delay = 50 }: Opts) {}
        export function merge(opts: Opts) { return { delay: 7, ...opts }; }
        export function two(a: string): void;
        export function two(a: string, b: number): void;
        export function two(a: string, b = 4) {}
        export class Pool { max = 10; readonly idle: number; constructor(o: { idle?: number }) { this.idle = o.idle ?? 5; } }`,
      "b.js": `/** @param {string} name
          * @param {number} [count] */
        function greet(name, count, options) { const loud = options.loud || false; }
        function pass(options) { other(options); }
        module.exports = { greet, pass };`,
    },
    `unknown a.ts#link parameter retries
     true    a.ts#link parameter opts.retries: number
     false   a.ts#link parameter opts.timeout
     true    a.ts#link option retries
     false   a.ts#link option timeout
     true    a.ts#link default size = 1024
     true    a.ts#link default size = LIMIT
     false   a.ts#link default size = 512
     false   a.ts#link default opts = {}
     false   a.ts#link default tag = "x"
     true    a.ts#wait default delay = 50
     true    a.ts#merge default delay = 7
     false   a.ts#merge default delay = 8
     true    a.ts#two default b = 4
     true    a.ts#Pool default max = 10
     true    a.ts#Pool default idle = 5
     true    a.ts#link optional tag
     true    a.ts#link required opts
     false   a.ts#link optional opts.url
     absent  a.ts#link optional other
     true    a.ts#Opts.retries optional
     true    a.ts#link parameters opts, size, tag
     false   a.ts#link parameters size, opts, ...
     true    b.js#greet required name
     true    b.js#greet optional count
     true    b.js#greet default loud = false
     false   b.js#greet option quiet
     unknown b.js#pass option quiet`,
  ));

test("inheritance, kinds, decorators and signatures", () =>
  expectClaims(
    {
      "a.ts": `import { Gone } from "./gone";
        declare function Route(path: string): any;
        interface Closer { close(): void }
        class Root {} class Base<T> extends Root {}
        @Route("/users") export abstract class Users extends Base<string> implements Closer {
          close() {}
          @Route("/one") static async one(id: string, full = false): Promise<Users[]> { return []; }
          protected later() { return Promise.resolve(1); }
        }
        export class Duck { close() {} }
        export class Orphan extends Gone {}`,
    },
    `true    a.ts#Users extends Base
     true    a.ts#Users extends Base<string>
     true    a.ts#Users extends Root
     false   a.ts#Users extends Root directly
     false   a.ts#Users extends Error
     true    a.ts#Orphan extends Gone
     unknown a.ts#Orphan extends Error
     true    a.ts#Users implements Closer
     unknown a.ts#Duck implements Closer
     false   a.ts#Root implements Closer
     true    a.ts#Users is abstract
     false   a.ts#Users is interface
     true    a.ts#Users.one is static
     true    a.ts#Users.later is protected
     true    a.ts#Users.one async
     false   a.ts#Users.close async
     unknown a.ts#Users.later async
     false   a.ts#Users.later async keyword
     true    a.ts#Users decorator Route
     true    a.ts#Users.one decorator @Route('/one')
     false   a.ts#Users.one decorator @Route("/two")
     false   a.ts#Users.close decorator Route
     true    a.ts#Users.one contains @Route
     true    a.ts#Users.one signature static async one(id: string, full = false): Promise<Users[]>
     false   a.ts#Users.one signature one(id: string, full = true)
     false   a.ts#Users.one signature one(id: string, full?: boolean): Users
     unknown a.ts#Users.one signature one(id: string)
     true    a.ts#Users.one signature one(id, ...)
     unknown a.ts#close parameters 0
     true    a.ts#later returns Promise<number>`,
  ));

test("values of constants, unions and settings", () =>
  expectClaims(
    {
      "a.ts": `export const KB = 1 << 10, SIZE = 4 * KB, NAME = 'a' + "b", NOW = Date.now();
        export const TABLE = Object.freeze({ low: 1, tags: ["x", "y"] });
        export enum Colour { Red = 2, Blue }
        export type Mode = 'a' | 'b';
        export function fail() { throw new Error('DISK_FULL: try later'); }`,
      "c.toml": '[tool.ruff]\nline-length = 120\nselect = ["E", "F"]\n',
      "bad.toml": "a = = 1",
    },
    `true    a.ts#SIZE value 4096
     true    a.ts#SIZE value 4 KiB
     false   a.ts#SIZE value 4000
     true    a.ts#NAME value "ab"
     unknown a.ts#NOW value 0
     true    a.ts#TABLE.low value 1
     false   a.ts#TABLE.tags value ["x"]
     true    a.ts#Colour.Blue value 3
     true    a.ts#Mode member 'a'
     false   a.ts#Mode member 'c'
     unknown a.ts#fail contains DISK_FULL
     true    a.ts#fail mentions DISK_FULL
     false   a.ts#fail mentions NO_SPACE
     true    c.toml value /tool/ruff/line-length = 120
     false   c.toml value /tool/ruff/select = ["E"]
     true    c.toml value ruff.select includes F
     unknown bad.toml value /a = 1`,
  ));

test("CommonJS objects that are filled by assignment, and bases without the class keyword", () =>
  expectClaims(
    {
      "tsconfig.json": "{}",
      "res.js": `const http = require("http");
        const dep = require("not-installed");
        var res = Object.create(http.ServerResponse.prototype);
        res.sendFile = function sendFile(path, done) { this.end(); };
        exports.res = res;
        exports.json = dep.x;`,
      "old.js": `const { inherits } = require("util");
        const EventEmitter = require("events");
        function Old() { EventEmitter.call(this); }
        inherits(Old, EventEmitter);
        ["get", "put"].forEach((verb) => { Old.prototype[verb] = () => 1; });
        module.exports = Old;`,
    },
    `true    res.js exports json
     true    res.js#res member sendFile
     true    res.js#res member setHeader
     false   res.js#res member sendfile
     true    res.sendFile parameter done
     true    res.js#res.sendFile calls this.end
     true    old.js#Old extends EventEmitter
     true    old.js#Old member emit
     true    old.js#Old member get
     false   old.js#Old member reset
     true    old.js exports default Old
     true    old.js imports inherits from node:util
     false   old.js imports fs`,
  ));
