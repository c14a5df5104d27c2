import { test } from "vitest";
import { expectClaims } from "./claims-table.js";

test("what a wrapper function declares is found like a top-level name", () =>
  expectClaims(
    {
      "umd.js": `(function (make) { module.exports = make(); })(function () {
          function Q() {}
          function promise(resolver) {}
          function Deferred(state) {}
          Q.Deferred = promise;
          Q.delay = function (object, timeout) {};
          Deferred.prototype.tap = function (callback) { clearTimeout(1); };
          function outer() { function once(a) {} function twice(b) {} var count = 0; }
          function other() { function twice(c) {} }
          window.boot = function () {};
          api = { version: "1" };
          return Q;
        });`,
      "two.js": `function shared(a) {}
        (function () { function shared(b) {} function rival(c) {} })();
        !function () { function rival(d) {} }();
        (function () {
          function shared(e) {}
        }).call(this);`,
      "cases.js": `it("a", () => { function run(a) {} }); it("b", () => { function run(b) {} });
        window.start = function () {};`,
    },
    `true    umd.js#Deferred parameter state
     true    umd.js#Deferred.prototype.tap calls clearTimeout
     true    umd.js#Deferred member tap
     false   umd.js#Deferred member cancel
     true    Q.delay parameters object, timeout
     true    umd.js#promise exists
     true    umd.js#once exists
     true    once parameter a
     unknown umd.js#twice parameter b
     unknown umd.js#count exists
     unknown umd.js#version exists
     unknown umd.js#boot exists
     unknown umd.js exports promise
     true    two.js#shared parameter a
     unknown two.js#rival parameter c
     true    two.js:5 parameter e
     unknown cases.js#run parameter b
     unknown cases.js#start parameters 0`,
  ));

test("an option's default is followed through copies of the options", () =>
  expectClaims(
    {
      "a.js": `const DEFAULTS = { depth: 5 }, limit = 7;
        function serve(options) {
          var opts = Object.create(options || null);
          var redirect = opts.redirect !== false;
          var limit = typeof opts.limit === "number" ? opts.limit : 100;
          var age = opts.maxage || opts.maxAge || 0;
          var port = opts.port || process.env.PORT || 80;
          var host = opts.host || lookUp() || "local";
          var label = typeof opts.id === "string" ? opts.id : "?";
          var size = opts.size; if (size == null) size = 8;
          var mode = opts.mode === true ? 1 : opts.mode === false ? 2 : 3;
          if (opts.strict === true) warn();
          var dot = !!opts.dot, hasKey = !!opts.key, gzip = false !== opts.gzip;
          send(opts);
        }
        function closed(options) { var opts = options || {}; if (opts.loud === true) log(opts.text); }
        function handed(options) { send(options || {}); }
        function copy(options) { var opts = { tries: 10 }; for (var key in options) opts[key] = options[key]; }
        function merged(options) { const o = Object.assign({}, DEFAULTS, options); return o.depth; }
        function blind(options) { const o = { ...unseen, ...options }; const on = o.on === true; }
        function filled(options) { options = complete(options); const on = options.on === true; }
        function forced(options) { return { a: 1, b: 1, ...options, a: 2, c: options.c ?? 3 }; }
        function hidden(options) { list.map((options) => { const n = options.n || 1; }); }
        function plain(text, count) { send(count); return text.trim(); }
        function shifted(options, done) { if (typeof done !== "function") done = options; }
        function keep(count) { count = !count && count !== 0 ? 5 : count; }
        class Limiter {
          constructor(opts) { this.prefix = opts.prefix; this.safe = opts.safe !== false; this.off = opts.on === false; }
          set prefix(value) { if (typeof value === "undefined") value = "rl"; this._prefix = value; }
        }`,
      "b.ts": `interface Options { name?: string; throws?: boolean; max?: number }
        export class Bench {
          throws: boolean;
          constructor(options: Options = {}) { const { name, ...rest } = options; this.throws = rest.throws ?? false; }
        }
        export class Wait { constructor(private ms?: number) {} run() { return this.ms ?? 5; } }
        export function reset(options: Options = { name: "a" }) {}
        export function pick(options: Options) { const { max = 0 } = options; const kind = max ? String(max) : "none"; }
        declare function merge(a: object, b: object): Options;
        export const config: Options = merge({ throws: true }, { max: 2 });`,
    },
    `true    a.js#serve default redirect = true
     false   a.js#serve default redirect = false
     unknown a.js#serve default redirect = undefined
     unknown a.js#serve default redirect
     true    a.js#serve default limit = 100
     true    a.js#serve default maxage = 0
     unknown a.js#serve default maxage = maxAge
     false   a.js#serve default maxAge = 1
     true    a.js#serve default port = 80
     true    a.js#serve default port = process.env.PORT
     unknown a.js#serve default host = "local"
     unknown a.js#serve default id = "?"
     true    a.js#serve default size = 8
     unknown a.js#serve default mode = false
     unknown a.js#serve default strict = false
     true    a.js#serve default dot = false
     unknown a.js#serve default key = false
     true    a.js#serve default gzip = true
     unknown a.js default limit = 100
     unknown a.js#serve option other
     true    a.js#closed default loud = false
     true    a.js#closed option text
     false   a.js#closed option other
     unknown a.js#handed option other
     true    a.js#copy default tries = 10
     false   a.js#merged default depth = 6
     unknown a.js#blind default on = false
     unknown a.js#filled default on = false
     unknown a.js#forced default a = 1
     true    a.js#forced default b = 1
     true    a.js#forced default c = 3
     absent  a.js#hidden default n = 1
     false   a.js#plain default text = ""
     unknown a.js default text = ""
     false   a.js#plain default count
     unknown a.js#plain default count = 1
     unknown a.js#shifted default done
     true    a.js#keep default count = 5
     true    a.js#Limiter default prefix = "rl"
     true    a.js#Limiter.safe default = true
     unknown a.js#Limiter.off default = true
     false   b.ts#Bench default throws = true
     unknown b.ts#Wait default ms = 5
     true    b.ts#reset default name = "a"
     true    b.ts#pick default max = 0
     true    b.ts#config default throws = true`,
  ));

test("computed names are bounded by the lists and fixed parts that they come from", () =>
  expectClaims(
    {
      "codes.js": "module.exports = { ok: 200, gone: 410 };",
      "a.js": `const codes = require("./codes");
        const VERBS = ["get", "put"], MORE = ["a"], TABLE = { a: 1 };
        MORE.push(other);
        fill(TABLE);
        class Api {} VERBS.forEach((verb) => { Api.prototype[verb + "Sync"] = function (path) {}; });
        class Some {} for (const verb of VERBS) if (has(verb)) Some.prototype[verb] = 1;
        class Reply {} for (const [name] of Object.entries(codes)) Reply.prototype[name] = 1;
        class Grown {} for (const name of MORE) Grown.prototype[name] = 1;
        class Filled {} for (const name in TABLE) Filled.prototype[name] = 1;
        class Renamed {} VERBS.forEach((verb) => { verb = alias(verb); Renamed.prototype[verb] = 1; });
        class Tail { add(name) { this[\`\${name}Async\`] = 1; } }
        class Event { constructor(at) { this.constructor.keys().forEach((key) => { this[key] = at[key]; }); } static keys() { return ["line"]; } }`,
    },
    `true    a.js#Api.getSync parameter path
     false   a.js#Api member postSync
     unknown a.js#Some member get
     false   a.js#Some member post
     true    a.js#Reply member gone
     false   a.js#Reply member moved
     unknown a.js#Grown member b
     unknown a.js#Filled member b
     unknown a.js#Renamed member fetch
     unknown a.js#Tail member readAsync
     false   a.js#Tail member read
     false   a.js#Event member column`,
  ));

test("a function that is only called is not exported, unless its name may come from elsewhere", () =>
  expectClaims(
    {
      "errors.js": `module.exports = create;
        populate(module.exports, require("gone").codes);
        function create() { return kindOf(1); }
        function kindOf(code) {}
        function passed() {}
        function populate(out, codes) { codes.forEach((code) => { var made = create(passed); out[title(code)] = made; }); }`,
      "setup.js": "module.exports = (env) => ({ ...env, loadAll() {} });",
      "node.js": `function readDate() {} function loadAll() {} function parse() {} require("gone");
        exports.log = () => readDate(loadAll(parse()));
        module.exports = require("./setup")(exports);`,
      "copy.js": 'const dep = require("gone"); for (const key in dep) exports[key] = dep[key];',
      "sync.js": 'for (const name of list) { const made = make(name); exports[name + "Sync"] = made; }',
      "status.js":
        "module.exports = status; fill(status); function status() {} function fill(out) { for (const key in all) out[key] = 1; }",
      "paint.js":
        "var paint = {}; module.exports = paint; for (var key in all) (function (name) { paint[name] = 1; })(key);",
      "safe.js": 'var paint = require("./paint"); module["exports"] = paint;',
      "getter.js": 'Object.defineProperty(exports, "Diff", { get: undefined });',
      "base.js": "module.exports = { read() {} };",
      "more.js": 'const base = require("./base"); base.load = base.read; if (x) base.maybe = 1; module.exports = base;',
      "all.js": 'module.exports = { ...require("./more"), own: 1 };',
      "plain.js": 'module.exports = { ...require("./base") };',
      "part.js": 'module.exports = { ...require("./copy") };',
    },
    `false   errors.js exports kindOf
     unknown errors.js exports passed
     unknown errors.js exports NotFound
     unknown errors.js#NotFound exists
     false   errors.js#createRedirectError exists
     false   node.js exports readDate
     unknown node.js exports loadAll
     unknown node.js exports parse
     unknown copy.js#createRedirectError exists
     unknown sync.js#frobSync exists
     unknown sync.js exports frobSync
     false   sync.js exports frob
     unknown status.js exports Continue
     unknown status.js#status member Continue
     unknown safe.js exports zebra
     unknown getter.js#Diff member diff
     true    more.js exports load
     unknown more.js exports maybe
     true    all.js exports load
     unknown all.js exports maybe
     true    plain.js exports read
     false   plain.js exports walk
     unknown part.js exports walk`,
  ));

test("a described type is told through aliases, and an import through `export *`", () =>
  expectClaims(
    {
      "a.ts": `import type { Lost } from "./gone";
        export const token = Symbol("a");
        export type Mode = "a" | "b" | null;
        type State = { size: number }; type Id = string; type Task = () => void;
        interface Ref<T> { value: T } interface Later { then(done: Task): void } interface Orphan extends Lost { a: 1 }
        interface Small { a?: 1 } interface Large { a?: 1; b?: 2 } interface Twin { a?: 1 }
        export declare const state: State | undefined, id: Id, task: Task, ref: Ref<string>, later: Later, orphan: Orphan, small: Small;`,
      "b.ts": "export const other = 1;",
      "index.ts": 'export * from "./a.js"; export * from "./b.js";',
      "a.go": 'package a\nimport (\n"context"\n"github.com/pkg/errors"\n"github.com/stretchr/objx"\n)\n',
    },
    `false   a.ts#token type a string
     true    a.ts#token type a symbol
     false   a.ts#Mode type a number
     unknown a.ts#Mode type a string
     false   a.ts#state type a Promise
     true    a.ts#id type a string
     true    a.ts#task type a function
     unknown a.ts#ref type a string
     unknown a.ts#later type a promise
     unknown a.ts#orphan type a promise
     false   a.ts#small type Large
     unknown a.ts#small type Twin
     true    index.ts imports token from ./a.js
     unknown index.ts imports other from ./a.js
     true    a.go imports objx
     unknown a.go imports errors
     false   a.go imports github.com/gorilla/context`,
  ));

test("an or between two conditions is no default, and nor is one that other code overrules", () =>
  expectClaims(
    {
      "a.js": `function load(force, stale) { const reload = force || stale; return reload; }
function applyOpts(o) { if (o.strict === undefined) o.strict = true; }
class Parser { constructor(opts = {}) { applyOpts(opts); this.strict = !!opts.strict; } }
class Animal { constructor(legs = 4) { this.legs = legs; } }
class Bird extends Animal { constructor() { super(2); } }`,
      "b.ts": 'export function pair(): [string, string] { return ["", ""]; }',
    },
    `unknown a.js#load default force = stale
     unknown a.js#Parser default strict = true
     true    a.js#Animal default legs = 4
     unknown a.js#Bird default legs = 4
     unknown b.ts#pair returns an array of strings`,
  ));

test("exports that are filled under a second name, by AMD or on a replaced object are not misjudged", () =>
  expectClaims(
    {
      "alias.js": "var api = module.exports = { a: 1 };\nObject.assign(api, { b: 2 });",
      "amd.js": 'define(["dep"], function (dep) { function run() {} return { run: run }; });',
      "lost.js": "function main() {}\nmodule.exports = main;\nObject.assign(exports, { a: 1 });",
    },
    `true    alias.js exports a
     unknown alias.js exports b
     false   alias.js exports c
     unknown amd.js exports run
     unknown lost.js exports a`,
  ));

test("an inner function that an object hands on under its own name is that function", () =>
  expectClaims(
    {
      "queue.js":
        "function queue() {\n  var self = { kill: kill };\n  return self;\n  function kill(now) { drain(); }\n}",
    },
    `true    queue.js#kill calls drain
     false   queue.js#kill parameter later`,
  ));

test("a fallback for one branch or one call is not a default", () =>
  expectClaims(
    {
      "a.js": `function pad(text, width) { if (text) { width = width || 8; } return fill(text, width); }
        function open(name) { log(name || "?"); save(name); }
        function both(text, width) { width = width || 8; return fill(text, width); }
        function inner(size = 4) {}
        function outer(size) { inner(size); }`,
    },
    `unknown a.js#pad default width = 8
     unknown a.js#open default name = "?"
     true    a.js#both default width = 8
     unknown a.js#outer default size`,
  ));

test("inheritance may be set up by a helper of any name, and an inner function may be an arrow", () =>
  expectClaims(
    {
      "a.js": `function Base() {}
function Linked() {}
ObjectSetPrototypeOf(Linked.prototype, Base.prototype);
function Helped() {}
extend(Helped, Base);
function Alone() {}
function make() { const step = (size) => size; return step; }`,
    },
    `true    a.js#Linked extends Base
     unknown a.js#Helped extends Base
     false   a.js#Alone extends Base
     true    a.js#step parameter size`,
  ));
