import { test } from "vitest";
import { expectSentences } from "./claims-table.js";

test("a word that the author's own quotation speaks against is not held against them", () =>
  expectSentences(
    {
      "index.ts":
        "const memo = 1;\nexport { memo as unstable_memo };\nexport function isList(value: unknown, assertion?: () => void) {}",
      "layouts.js": "module.exports = { coloredLayout: 1, colouredLayout: 1 };",
      "stream.js": 'import { Duplex } from "./duplex.js";\nexport class Parser extends Duplex {}',
      "duplex.js": "export class Writable {}\nexport class Duplex extends Writable {}",
      "queue.py": "class Queue:\n    def get(self, block=True): ...\ndef encode(fields) -> tuple[bytes, str]: ...",
      "wrap.py": "class Point:\n    def __init__(self, x=0): ...\nPoint = frozen(Point)",
      "group.go": "package shop\ntype Group struct{}\nfunc (g *Group) Go(f func() error) {}",
      "other.go": "package shop\nfunc Assist() {}",
    },
    `true    index.ts | exposes memo under the name unstable_memo || memo as unstable_memo
     false   index.ts#isList | the assertion callback is required || assertion
     unknown layouts.js | exports coloredLayout as well as the British spelling || coloredLayout: 1
     true    stream.js#Parser | extends Writable
     false   stream.js#Parser | extends Writable || class Parser extends Writable
     true    queue.py | Queue.get accepts block || block=True
     true    queue.py#encode | returns a tuple of bytes and str || tuple[bytes, str]
     unknown wrap.py#Point | the constructor takes x || def __init__(self, x=0)
     unknown Group.Go | expects a func() error || f func() error
     true    Group.Go | has the signature func (g *Group) Go(f func() error)
     unknown group.go | the helper is defined in this file
     false   group.go | Assist is defined in this file`,
  ));

test("a long or terse note is neither refuted over a stray word nor verified by text that only looks right", () =>
  expectSentences(
    {
      "index.ts": 'export * from "./register.js";',
      "register.ts": `export function registerAs() {}
class Provider<T> { stream?: T }
export class Streamer extends Provider<Readable> { flush(cb?: () => void) {} }`,
      "request.js": "function Request() {}\nRequest.prototype = Object.create(Base.prototype);",
      "env.py": "class Env:\n    def parser_for(self, name): ...",
      "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["urllib3>=1.26,<3"]',
      "ports.json":
        '{\n  "Gmail": {\n    "port": 587\n  },\n  "Yahoo": {\n    "port": 587\n  },\n  "Postmark": {\n    "port": 25\n  }\n}',
      "cache.go": `package shop
import "os"
type Entry struct { QueryString string }
func (e Entry) Key() string { _ = os.FileMode(0); return "" }
func (e Entry) Value() string { return "" }
func (e Entry) Set(key string, entry []byte, opts *os.File) error { return nil }`,
    },
    `unknown index.ts | registerAs is reachable from the public barrel || registerAs
     unknown register.ts#Streamer | extends Readable || extends Provider<Readable>
     unknown Streamer.flush | the callback is required
     unknown request.js#Request | prototype chains off Base || Object.create(Base.prototype)
     false   env.py#Env | doesn't have a parser_for decorator
     unknown pyproject.toml | urllib3 is constrained to >=1.26,<3
     unknown ports.json | the Postmark entry uses port 587 || "port": 587
     unknown cache.go#Entry | has FileMode field || os.FileMode
     unknown cache.go#Entry | has Key and Value methods, enough for a snapshot writer || Value
     true    cache.go#Entry | QueryString field, string || QueryString string
     true    Entry.Set | opts is *os.File || opts *os.File`,
  ));

test("a chain of fallbacks, a pair of defaults and a flag of a command are not refuted as one value or name", () =>
  expectSentences(
    {
      "env.js": "var env = opts.env || process.env.NODE_ENV || 'development';",
      "toc.py": "def toc(min_level=1, max_level=3): ...",
      "main.go": "package main\nfunc main() { fs.BoolLong(\"quick\", 'q') }",
      "go.mod": "module example.com/shop/v3\n",
    },
    `unknown env.js:1 | env falls back to NODE_ENV and then to 'development'
     unknown toc.py#toc | takes min_level and max_level, defaulting to 1 and 3
     unknown main.go | the CLI has a --quick flag
     true    go.mod | the module path ends in /v3
     false   go.mod | the module path ends in /v2`,
  ));

test("a true sentence is not refuted when it comes with no evidence either", () =>
  expectSentences(
    {
      "app.ts": `export class App { readonly config: Map<string, string> = new Map(); find(key: string): string | null { return null; } }
export interface Options { label?: string }
export const debug = debuglog("app");
export const coloredLayout = 1;
export function match(regex: RegExp) {}`,
      "wrap.js": "function wrap() { return { maxRedirects: 21 }; }\nfunction cli(parser) { parser.option('--json'); }",
      "set.go": `package shop
import "os"
func Set(key string, entry []byte) {}
func Compact(txMaxSize int64) {}
func ID() int { return os.Getuid() }
func Params() ([]string, error) { return nil, nil }`,
    },
    `true    App.config | is a readonly field of type Map<string, string>
     unknown App.find | its type is string | null
     true    app.ts#Options | has label, an optional string
     unknown app.ts | debug is created with debuglog("app")
     unknown app.ts | exports coloredLayout as well as the British spelling
     true    app.ts#match | takes the pattern as a RegExp parameter named regex
     unknown wrap.js#wrap | maxRedirects defaults to 21
     true    wrap.js#cli | defines a --json option
     unknown set.go#Set | takes only a key and the bytes, so a TTL needs a new method
     true    set.go#Compact | has an int64 txMaxSize argument
     unknown set.go#ID | gets the id from os.Getuid
     unknown set.go#Params | returns a []string plus an error, which the generator can walk`,
  ));

test("a real line of code verifies no sentence whose subject it does not name", () =>
  expectSentences(
    {
      "router.go": "package shop\nfunc NewRouter() *Router { return nil }\ntype Router struct { Waits int64 }",
      "store.js": "function load(sid, fn) {}",
      "entry.ts": "export interface Entry { value: string }",
    },
    `unknown router.go#NewRouter | accepts functional options || func NewRouter() *Router {
     unknown router.go#Router | Waits is an int || Waits int64
     unknown router.go#NewRouter | takes a pointer to Options || func NewRouter() *Router {
     unknown store.js#load | takes timeoutMs into account
     unknown router.go#NewRouter | takes both the input and the output || func NewRouter() *Router {
     unknown store.js#load | accepts an options argument || function load(sid, fn)
     unknown entry.ts#Entry | Entry has a key field || export interface Entry { value: string }`,
  ));

test("a member that only the typings leave out, and a statement that is no member, are not refuted", () =>
  expectSentences(
    {
      "index.d.ts": "declare class Client { get(): void }",
      "index.js": `const internals = {};
internals.Client = class { get() {} async _shortcut() {} };
function pump(code) { switch (code) { case 307: case "zstd": throw new Error("two streams"); } }`,
    },
    `true    Client._shortcut | is declared async
     false   Client._longcut | is declared async
     unknown index.js#pump | has a throw with the message "two streams" || throw new Error
     true    index.js#pump | has a case for zstd
     unknown index.js#pump | has cases for 307 and 308`,
  ));

test("a name that is only imported, or is only a method, is not what a file defines", () =>
  expectSentences(
    {
      "a.ts": 'import { pad } from "./b.js";\nexport function trim() { pad(); }',
      "b.ts": "export function pad() {}",
      "breaker.go": "package shop\ntype Breaker struct{}\nfunc (b *Breaker) Counts() Counts { return Counts{} }",
      "counts.go": "package shop\ntype Counts struct{}",
    },
    `false   a.ts | pad is defined in this file
     true    b.ts | pad is implemented in this file
     unknown breaker.go | Counts is defined in this file || type Counts struct
     true    counts.go | Counts is defined in this file || type Counts struct`,
  ));

test("code that only looks like another kind of thing gets no firm verdict", () =>
  expectSentences(
    {
      "a.ts": `interface Context<T = string> { value: T }
export function run(context: Context<number>) {}
export type Lister = (name: string) => string[];`,
      "shop.go": `package shop
import "log"
type Shop struct { log *Logger }
type RequestCtx struct { Inner }
func (s *Shop) Open(c *RequestCtx) (int, error) { s.log.Print(); return 0, nil }
func Close() { log.Print() }`,
    },
    `unknown a.ts#run | parameter || context: Context
     unknown a.ts#Lister | is an array
     unknown shop.go#Shop.Open | calls log.Print
     true    shop.go#Close | calls log.Print
     unknown shop.go#Shop.Open | takes a context as its first argument`,
  ));

test("a count, a folder's version and an entry of a prototype refute no true sentence", () =>
  expectSentences(
    {
      "a.js": `function remove(files, each, cb) {}
function Cookie() {}
Cookie.prototype = { set maxAge(ms) { this.ms = ms; }, get maxAge() { return this.ms; } };
module.exports = { remove, Cookie };`,
      "v2/go.mod": "module example.test/a/v2\n\ngo 1.22\n\nrequire example.test/assert v1.8.4\n",
    },
    `unknown a.js#remove | remove takes three parameters, the last being cb || function remove(files, each, cb)
     false   a.js#remove | remove takes two parameters, files and cb
     unknown a.js#Cookie | maxAge is an accessor pair on the prototype || set maxAge(ms)
     true    v2/go.mod | v2 requires assert at v1.8.4
     false   v2/go.mod | v2 requires assert at v1.9.0`,
  ));

test("what is said of a parameter or of a second object is not taken to be said of the function or the first", () =>
  expectSentences(
    {
      "a.ts": `export async function add(
  path: string,
  target?: string,
) {}
export function build(opts = {}) {}
export function clamp(floor = "<", ceil = ">") {}
export function decode(text: string | number = ""): string { return ""; }`,
      "b.go":
        "package a\ntype Scanner interface { Scan() }\ntype Row struct { Scanner; err error }\nfunc Split() (token *Row, parts []string, err error) { return }\nfunc Keys(pairs ...[]byte) {}",
    },
    `true    a.ts:1 | The last parameter of add, target, is optional || target?: string
     false   a.ts:1 | path is optional || path?: string
     true    a.ts#build | build has one parameter, opts, which defaults to an empty object
     unknown a.ts#decode | decode accepts a string or a boolean
     unknown b.go#Split | Split returns the token, a string slice of parts and an error
     true    a.ts#clamp | floor and ceil default to "<" and ">" respectively
     unknown a.ts#clamp | floor and ceil are set to "<" and ">" respectively
     unknown b.go#Keys | Keys is variadic over byte slices
     true    b.go#Row | Row embeds Scanner and has an unexported err field
     false   b.go#Row | Row embeds Scanner and has an unexported Err field`,
  ));
