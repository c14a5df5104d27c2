import fc from "fast-check";
import { expect, test } from "vitest";
import { Verifier, verifyClaims } from "../../lib/verify/index.js";
import { scratch } from "../support/scratch.js";
import { expectSentences, tsconfig } from "./claims-table.js";

const payments = (type) => ({
  "src/pay.ts": `export class PaymentService {
  processTransaction(amount: number, key: ${type}): Promise<boolean> { return Promise.resolve(this.check(amount)); }
  refund(key: string): void {}
  private check(amount: number) { return amount > 0; }
}`,
});
const SENTENCE = "PaymentService.processTransaction accepts key as string parameter";

test("the specification's sentence is refuted when only a neighbour has the evidence", () =>
  expectSentences(
    payments("number"),
    `false src/pay.ts | ${SENTENCE} || key: string
     false src/pay.ts#PaymentService | ${SENTENCE} || key: string
     false PaymentService.processTransaction | ${SENTENCE} || key: number
     false PaymentService.processTransaction | ${SENTENCE}`,
  ));

test("the specification's sentence is verified whatever form its target and evidence have", () =>
  expectSentences(
    payments("string"),
    `true src/pay.ts | ${SENTENCE} || src/pay.ts:2: 'processTransaction(amount: number, key: string): Promise<boolean>'
     true src/pay.ts | ${SENTENCE} || the second parameter is a string
     true src/pay.ts | ${SENTENCE}
     true src/pay.ts:2 | ${SENTENCE}
     true PaymentService.processTransaction | ${SENTENCE} || key: string
     true PaymentService#processTransaction | Accepts \`key\` as a string parameter.`,
  ));

test("a verb in other words keeps its meaning and its denial", () =>
  expectSentences(
    payments("string"),
    `false src/pay.ts#PaymentService | does not contain || refund
     false src/pay.ts#PaymentService | not_contains || refund
     false src/pay.ts#PaymentService | doesn't have method || refund
     true  src/pay.ts#PaymentService | has no method || cancel
     false src/pay.ts#PaymentService | has no refund method || refund
     true  src/pay.ts#PaymentService | has no cancelAll or undoAll method
     false src/pay.ts#PaymentService | there is no refund method
     false src/pay.ts#PaymentService | is async || refund
     true  src/pay.ts#PaymentService.refund | hasParameter || key
     true  src/pay.ts#PaymentService.refund | is defined
     false src/pay.ts#PaymentService.refund | does not exist`,
  ));

const CLIENT = {
  "package.json": JSON.stringify({
    name: "shop",
    type: "module",
    engines: { node: ">=20" },
    scripts: { test: "mocha --exit" },
    dependencies: { left: "^1.2.0" },
    devDependencies: { tool: "2.0.0" },
  }),
  "node_modules/left/package.json": '{"name": "left", "version": "1.4.0", "types": "index.d.ts"}',
  "node_modules/left/index.d.ts": "export function pad(text: string, width?: number): string;",
  "client.ts": `import { pad } from "left";
export const TIMEOUT_MS = 30 * 1000;
export const METHODS = ["get", "put"];
export const MISSING = Symbol("MISSING");
export type Mode = "fast" | "safe";
export interface Options { retries?: number; base: string; tags: string | string[] }
export class Base { close(): void {} }
export class Client extends Base {
  static readonly shared: Client = new Client("");
  constructor(base: string, { retries = 3 }: Partial<Options> = {}) { super(); }
  async fetch(url: string, method = "get"): Promise<string[]> { return [pad(url)]; }
  find(id: string): Client | undefined { return undefined; }
  get size(): number { throw new RangeError("no size"); }
}`,
  "shop.py": `from functools import lru_cache
class Store:
    def __init__(self, path, *, hosts: str = "127.0.0.1", timeout: int = 5): ...
    @lru_cache(maxsize=8)
    def load(self, key: str) -> list[str]:
        async def inner(): ...
        return [key]
    def root(self) -> "Store": ...
`,
  "shop.go": `package shop
type Level uint32
type Own Level
type Setup interface { Prepare() }
type Sampler struct { N uint32 }
func Parse(text string, more ...Level) (token *Sampler, err error) { return nil, nil }
func New() *Sampler { return nil }
func Wrap(s *Sampler) Level { return 0 }
`,
};

test("sentences about what a function takes and returns", () =>
  expectSentences(
    CLIENT,
    `true    Client.fetch | is async and returns a promise of an array of strings
     false   Client.fetch | is async and returns a number
     true    Client.fetch | takes url and method
     true    Client.fetch | its first parameter is named url
     false   Client.fetch | takes method first, then url
     false   Client.fetch | takes no arguments
     true    Client.fetch | method defaults to "get"
     false   Client.fetch | the method argument defaults to 'post'
     false   Client.fetch | url is optional
     true    Client.fetch | does not accept a timeoutMs argument
     true    Client.fetch | async fetch(url: string, method = "get"): Promise<string[]>
     false   Client.fetch | fetch(url: number, method?: string)
     unknown Client.find | returns a Client
     true    client.ts#Client | the constructor takes a retries option that defaults to 3
     true    Store.load | returns a list of strings
     false   Store.load | gives back a dict
     true    shop.py#Store | timeout is keyword-only and defaults to 5 seconds
     false   Store.__init__ | hosts has no default value || hosts: str
     unknown Store.__init__ | takes three positional arguments
     true    Store.load | takes one positional argument
     true    shop.go#Parse | returns a *Sampler and an error
     false   shop.go#Parse | returns only a *Sampler
     false   shop.go#New | returns the sampler and an error
     true    shop.go#Parse | is variadic over Level
     true    shop.go#Wrap | expects a *Sampler || s *Sampler`,
  ));

test("sentences about kinds, values and relations", () =>
  expectSentences(
    CLIENT,
    `true    client.ts | Client extends Base
     false   client.ts#Base | is a subclass of Client
     true    client.ts#Client | inherits close from Base
     true    client.ts | TIMEOUT_MS is 30 seconds
     false   client.ts#TIMEOUT_MS | the timeout is 5000
     true    client.ts#METHODS | includes 'put'
     false   client.ts#METHODS | 'put' is not in the list
     true    client.ts#Mode | is the union of fast and safe
     true    Options.tags | is a string or an array of strings
     false   client.ts#Options | has a required retries field
     true    Client.shared | static readonly field holding a Client
     true    Client.size | is a getter, not a method
     true    Client.size | throws RangeError
     true    Client.fetch | calls pad
     false   Client.fetch | delegates to \`trim()\`
     true    client.ts | imports pad from left
     true    Store.load | is decorated with @lru_cache(maxsize=8)
     false   Store.root | is a property || def root(self)
     true    shop.go#Setup | is an interface with a Prepare method || Prepare()
     false   shop.go#Own | is a type alias for Level || type Own = Level
     false   client.ts#MISSING | is the string 'MISSING' || "MISSING"
     false   Store.load | is declared with async def || async def`,
  ));

test("sentences about packages and settings", () =>
  expectSentences(
    CLIENT,
    `true    left | is installed at 1.x
     false   left | we are on version 2 or newer
     true    left | provides a pad function
     false   left | exports padStart
     true    package.json | tool is a dev dependency, not a runtime dependency
     false   package.json | tool is a required dependency
     true    package.json | shop does not depend on lodash
     false   package.json | zero runtime dependencies
     true    package.json | requires Node 20 or newer
     false   package.json | engines.node is >=18
     true    package.json | the test script runs mocha
     false   package.json | the test script runs jest
     true    package.json | is an ESM package`,
  ));

test("a word that is no name is never refuted as one", () =>
  expectSentences(
    CLIENT,
    `unknown client.ts#Client | has good error handling
     unknown Client.fetch | takes care of retries
     unknown Client.fetch | wraps the request
     unknown client.ts#Client | the returned object has a status field
     unknown Client.find | returns undefined when nothing matches
     unknown Client.fetch | calls pad or trim
     unknown Client.fetch | might call \`trim()\`
     unknown Client.fetch | does not call pad on every url
     unknown package.json | the project is well-tested
     unknown retries | \`retries\` defaults to 3`,
  ));

test("sentences that deny, order or place something", () =>
  expectSentences(
    CLIENT,
    `true    client.ts | has no RETRY_MS constant
     false   client.ts | has no TIMEOUT_MS constant
     true    client.ts | no Server class is defined here
     false   client.ts | TIMEOUT_MS is 3 minutes
     true    Client.fetch | takes url before method
     false   Client.fetch | method comes before url in the parameter list
     true    Client.fetch | the second parameter is method, which defaults to "get"
     false   client.ts#Options | tags is optional on Options
     true    client.ts | METHODS is one of the public exports
     false   client.ts | Client is the default export
     true    shop.go#Parse | returns a *Sampler together with an error
     false   shop.go#Parse | only returns an error
     false   server.ts | the HTTP server lives in this file
     true    server.ts | there is no server module at this path
     false   left | the tests run on left 2`,
  ));

test("a true sentence that could be misread is not refuted, and a false one is not verified", () =>
  expectSentences(
    {
      ...CLIENT,
      "defaults.ts": "export const defaults = { hooks: { beforeRetry: [] } };",
      "pyproject.toml": '[project]\nname = "shop"\n[project.optional-dependencies]\nchat = ["requests"]\n',
      "page.ts": 'interface Page { size: number; url: string }\nexport interface Short extends Omit<Page, "url"> {}',
      "lint.yaml": "linters:\n  enable: [vet]\n  disable: [errcheck]\n",
      "read.go": 'package shop\nimport "io"\nfunc Read() error {\n\treturn io.EOF\n}\n',
      "any.py": "def make(**kw: int): ...",
      "old.ts": "/** @deprecated */\nexport function old(a: string, b: string, c = { force: true }) {}",
      "query.js": 'const qs = require("qs");\nmodule.exports = (text) => qs.parse(text, { strictDepth: true });',
      "wrapped.js": `(function (make) { module.exports = make(); })(function () {
        function Q() {}
        function promise() {}
        function Promise() {}
        Q.Promise = promise;
        Promise.prototype.tap = function () { clearTimeout(1); };
        return Q;
      });`,
      "gin/go.mod": "module example.com/gin\nrequire github.com/gin-gonic/gin v1.9.1\n",
      "web/package.json": '{ "funding": { "type": "patreon" } }',
      "verbs.js": "const defaults = {\n  methods: 'GET,PUT',\n};",
      "isAbsent.ts": "const isAbsent = (value: unknown) => value == null;\nexport default isAbsent;",
      "tornado.py": "class TornadoRetrying: ...",
    },
    `unknown defaults.ts#defaults | the default hooks object has no beforeRetry key || beforeRetry
     false   tornado.py | the Tornado module is gone from the package
     true    pyproject.toml | has a chat extra
     false   pyproject.toml | there's no chat extra in the optional dependencies
     unknown page.ts#Short | inherits size from Page
     true    lint.yaml | vet is among the enabled linters || vet
     false   lint.yaml | errcheck is among the enabled linters || errcheck
     true    read.go#Read | just returns io.EOF
     unknown any.py#make | accepts arbitrary keyword arguments
     true    old.ts#old | is marked deprecated in its JSDoc || @deprecated
     unknown old.ts#old | takes an optional third argument with a force flag
     unknown query.js | qs.parse is called with strictDepth enabled
     true    wrapped.js#Promise.prototype.tap | calls || clearTimeout
     unknown gin/go.mod | the gin wrapper pins gin v1.9.1
     unknown shop.go#Sampler | implements the Missing interface
     true    web/package.json | has no "type" field
     unknown verbs.js:2 | the default methods string includes OPTIONS || methods: 'GET,PUT'
     false   isAbsent.ts | isAbsent is a named export
     unknown client.ts | Client.fetch() docs
     unknown server.ts | the build writes the server into this file
     unknown left | the project supports left 2
     unknown Client.fetch | encrypts the address by calling pad
     unknown Client.fetch | takes method and url
     true    left | is there as a dependency on major 1`,
  ));

const SERVER = {
  "package.json":
    '{\n  "type": "module",\n  "license": "MIT",\n  "dependencies": {\n    "ms": "^2.1.3"\n  },\n  "devDependencies": {\n    "tap": "1.0.0"\n  }\n}',
  "pyproject.toml":
    '[project]\nname = "shop"\ndependencies = ["idna", "rich"]\n[project.scripts]\nshop = "shop.cli:main"\n[dependency-groups]\ntest = ["pytest"]\n[tool.mypy]\nstrict = true\n',
  ".golangci.yml": "linters:\n  enable:\n    - vet\n  disable:\n    - errcheck\n",
  "server.js": `export class Reply {
  get size() { return 1; }
  get type() { return ""; }
  set type(value) {}
  notModified(cached) {
    // this.statusCode = 200
    this.statusCode = 304;
    const etag = makeTag(cached);
    if (cached === "stale") walk(etag);
  }
  on(when) {}
  off() {}
}
function makeTag(body) { return body; }
function walk(node) { walk(node.next); }`,
  "pool.go": `package shop
import "errors"
var ErrClosed = errors.New("pool is closed")
type Pool struct { size int }
func NewPool(name string) *Pool { return &Pool{size: 8} }`,
};

test("a sentence about what a function assigns is checked against its statements", () =>
  expectSentences(
    SERVER,
    `true    Reply.notModified | sets statusCode to 304
     false   Reply.notModified | sets statusCode to 200
     unknown Reply.notModified | sets statusCode to 304 by default
     unknown Reply.notModified | sets body to 304
     true    pool.go#NewPool | initialises size to 8
     false   pool.go#NewPool | size defaults to 16
     true    pool.go#NewPool | assigns || size = 2 * 4
     unknown pool.go#NewPool | assigns || name = "a"`,
  ));

test("a purpose is verified only where the line of code shows it", () =>
  expectSentences(
    SERVER,
    `true    Reply.notModified | builds the etag with makeTag || makeTag(cached)
     unknown Reply.notModified | builds the password with makeTag || makeTag(cached)
     unknown Reply.notModified | encrypts the etag with makeTag || makeTag(cached)
     true    Reply.notModified | checks for "stale" || cached === "stale"`,
  ));

test("sentences about accessors, messages and names that are words of grammar", () =>
  expectSentences(
    SERVER,
    `true    Reply.size | is a getter with no setter
     false   server.js#Reply | there is no setter for type
     true    server.js#Reply | has on and off methods
     false   Reply.on | has no when parameter
     true    server.js#walk | is recursive
     true    pool.go#ErrClosed | its message is "pool is closed"
     false   pool.go#ErrClosed | its message is "pool was shut"
     true    pool.go#NewPool | does not take a context
     true    server.js#Reply | has no use method for middleware
     unknown server.js#Reply | has no off method for streams`,
  ));

test("whatever is said of a missing symbol is refuted, unless it says that the symbol is gone", () =>
  expectSentences(
    SERVER,
    `false   server.js#Reply.flush | drains whatever is waiting
     unknown server.js#Reply.flush | got replaced some time ago
     unknown server.js#Reply.notModified.etag | identifies the body`,
  ));

test("a described subject on a line is what that line assigns", () =>
  expectSentences(
    {
      "limits.js":
        "module.exports = (options) => wrap({\n  maxBodyLength: 10 * 1024,\n  highWaterMark: options.mark || 16,\n});",
    },
    `true    limits.js:2 | the default body limit is 10240
     false   limits.js:2 | the default body limit is 1024
     unknown limits.js:2 | the default header limit is 1024
     false   limits.js:3 | highWaterMark falls back to 64`,
  ));

test("sentences about whether a file is there", () =>
  expectSentences(
    { "lib/redis-store.js": "", "lib/index.js": "" },
    `true    lib/redis-store.js | a redis store file exists
     unknown lib/redis-store.js | a clustered store file exists
     false   lib/redis-store.js | there is no such file
     true    lib/mongo-store.js | there is no mongo store module in the repo
     false   lib/mongo-store.js | the Mongo backend is in this file
     unknown lib/mongo-store.js | is ignored by git
     true    lib | there is no mongo-store.js in this directory
     false   lib | has no index.js`,
  ));

test("a denial holds if the name is absent, whatever qualities the sentence gives it", () =>
  expectSentences(
    { ...SERVER, "util.js": 'const mkdirp = require("mkdirp");\nexport class A { static make() {} close() {} }' },
    `true    util.js#A | has no static open() method
     false   util.js#A | has no static make() method
     unknown util.js#A | has no static close() method
     true    util.js#A | has no express-style mountPath method
     true    util.js | doesn't use rimraf || rimraf
     false   util.js | doesn't use mkdirp || mkdirp
     unknown util.js | doesn't use caching`,
  ));

test("sentences about Go's small integers and fixed arrays, and Python's keys and overwritten attributes", () =>
  expectSentences(
    {
      "op.go": "package shop\ntype Op byte\ntype Key [32]byte\nfunc Next() rune { return 0 }",
      "build.py":
        'def build(name, extra=None):\n    return extra.get("minify")\nclass Limit:\n    size = 1\nLimit.size = 2',
    },
    `true    op.go#Op | is an integer
     true    op.go#Next | returns an integer
     unknown op.go#Key | is a byte array
     unknown build.py#build | accepts a minify option
     false   build.py#build | accepts a mangle option
     unknown Limit.size | is 2`,
  ));

test("sentences about returned values, lists of names, channels and a script's one class", () =>
  expectSentences(
    {
      "fifo.js": "module.exports = class FastQueue { peek() {} };",
      "router.js": `function Session() {}
Session.load = function load(text) { return parse(text); };
function use(...middleware) {}`,
      "config.py": "class Kind:\n    Bare = 1\n    Basic = 2\ndef configure(ignore=None, extend=None): ...",
      "pool.go": "package shop\ntype limiter chan struct{}\nfunc Get(keys ...string) {}\nfunc Clear() {}",
      "package.json": '{ "scripts": { "test": "vitest run" }, "peerDependencies": { "@nest/core": "^11.0.0" } }',
    },
    `true    fifo.js | the FIFO class has a peek method || peek
     true    router.js#Session.load | is static
     true    router.js#Session.load | just returns parse(text)
     true    router.js#use | collects its arguments in a rest parameter called middleware
     false   config.py#Kind | has the members Bare, Basic and Dotted || class Kind
     true    config.py#configure | accepts ignore and extend, both defaulting to None || ignore=None, extend=None
     false   pool.go#limiter | is a chan int
     true    pool.go#Get | is variadic over string keys
     false   pool.go#Clear | takes a bool argument
     false   package.json | the test script runs jest
     true    package.json | @nest/core is a peer dependency at ^11.0.0
     true    package.json | express is not among the dependencies or devDependencies`,
  ));

test("sentences about a project's settings", () =>
  expectSentences(
    SERVER,
    `true    package.json | ms is the only runtime dependency
     false   pyproject.toml | idna is the only runtime dependency
     false   package.json | tap is listed under dependencies || "tap": "1.0.0"
     true    package.json | the package is ESM, with type set to module
     false   package.json | the project is licensed Apache-2.0
     true    package.json | declares no workspaces
     true    pyproject.toml | the shop console script points at shop.cli:main
     true    pyproject.toml | pytest is in the test dependency group
     false   pyproject.toml | mypy isn't configured as strict
     true    .golangci.yml | the vet linter is enabled
     false   .golangci.yml | errcheck is enabled || errcheck`,
  ));

test("sentences that give one type to several parameters, or a place and a quality to one", () =>
  expectSentences(
    {
      "color.go":
        "package shop\nfunc RGB(r, g, b int) {}\nfunc Equal(s, t string) bool { return true }\nvar Match func(a, b string) bool",
      "family.ts": "export function family(make: string, areEqual?: boolean) {}\nexport const names = { 200: 'OK' };",
    },
    `true    color.go#RGB | accepts r, g and b as ints || r, g, b int
     true    color.go#Equal | takes two strings and returns a bool
     false   color.go#RGB | takes two strings
     true    color.go#Match | is a func(a, b string) bool
     unknown family.ts | has a names map
     true    family.ts#family | areEqual is an optional second argument
     false   family.ts#family | areEqual is a required second argument`,
  ));

test("sentences about inherited members, named exports, extensions and a build matrix", () =>
  expectSentences(
    {
      "schema.py": "class Schema:\n    def is_valid(self): ...\nclass Const(Schema): ...",
      "check.ts": 'export default function isReady() {}\nexport const EXTENSIONS = [".toml", ".json5"];',
      "ci.yml": "jobs:\n  test:\n    strategy:\n      matrix:\n        node-version: [20, 22]\n",
    },
    `true    schema.py#Const | gets is_valid through inheritance
     true    schema.py#Const | Const gets is_valid from Schema
     false   schema.py#Const | gets is_broken from Schema
     false   check.ts | isReady is a named export
     true    check.ts#EXTENSIONS | includes .toml and .json5
     true    ci.yml | the CI matrix includes Node 22
     false   ci.yml | the CI matrix includes Node 18`,
  ));

test("sentences about an inherited method, a flag of a command and a name outside __all__", () =>
  expectSentences(
    {
      "cli.py": `__all__ = ["Child"]
class Base:
    def handle_error(self): ...
    def load_json(self): ...
class Child(Base):
    def load_json(self): ...
def since(now): ...
def core(parser): parser.add_argument("--outdir")`,
    },
    `true    cli.py#Child | does not override handle_error
     false   cli.py#Child | does not override load_json
     true    cli.py#since | has a parameter named now
     true    cli.py#core | defines an --outdir option
     true    cli.py | core is left out of __all__
     false   cli.py | Child is missing from __all__`,
  ));

test("other prose rests on its evidence, and is not verified beyond it", () =>
  expectSentences(
    CLIENT,
    `true    Client.fetch | passes url to pad || pad(url)
     false   Client.fetch | guards against races || mutex.acquire(
     unknown Client.fetch | is safe for threads || pad(url)
     unknown Client.fetch | never leaks memory || pad(url)
     unknown Client.fetch | calls pad and validates the result || pad(url)
     unknown Client.fetch | guards against races || some kind of lock`,
  ));

test("a verdict states what was checked, and an inconclusive one gives the claim to make instead", async () => {
  const root = scratch({ "tsconfig.json": tsconfig(), ...CLIENT });
  const say = (assertion) => ({ target: "Client.fetch", assertion, expectedEvidence: "" });
  const [whole, purpose, part] = await verifyClaims(
    [say("is async and calls pad"), say("is async, so it can be chained"), say("calls pad and logs the result")],
    { root },
  );
  expect(whole.statement).toBe("client.ts#Client.fetch is async, and client.ts#Client.fetch has a call to pad");
  expect(purpose).toMatchObject({
    status: "VERIFIED",
    statement: expect.stringContaining('(not checked: "so it can be chained")'),
  });
  expect(part.status).toBe("INCONCLUSIVE");
  const advised = JSON.parse(/claim instead (.*)$/.exec(part.evidence)[1]);
  expect(await verifyClaims(advised, { root })).toMatchObject([{ status: "VERIFIED" }]);
});

test("any string of our own words gets a verdict, and no crash shows in it", async () => {
  const verifier = new Verifier({ root: scratch({ "tsconfig.json": tsconfig(), ...CLIENT }), ledger: false });
  const words =
    "is has not no a the and , ; with that takes returns calls defaults to 3 `url` pad() ( ) < ' \" constructor __proto__ first method".split(
      " ",
    );
  const claim = fc.record({
    target: fc.constantFrom(
      "Client.fetch",
      "client.ts",
      "client.ts:2",
      "left",
      "package.json",
      "shop.go#Parse",
      "shop.py#Store",
    ),
    assertion: fc.array(fc.constantFrom(...words), { minLength: 2, maxLength: 14 }).map((some) => some.join(" ")),
    expectedEvidence: fc.constantFrom("", "url", "pad(url", "a: b = c", "["),
  });
  const verdicts = await verifier.verify(fc.sample(claim, { seed: 18, numRuns: 400 }));
  expect(
    verdicts.filter(({ evidence }) =>
      /Cannot read prop|is not a function:|Invalid regular|call stack|is not iterable/.test(evidence),
    ),
  ).toEqual([]);
  expect(new Set(verdicts.map(({ status }) => status)).size).toBeGreaterThan(1);
});

test("a sentence may leave out its second verb, start with its place, or rename an import", () =>
  expectSentences(
    {
      "a.py": `import numpy as np
class Wait:
    def __init__(self, base=2, factor=1, *, jitter=False): ...
def key(*args, **kwargs): ...
def read(size: int = -1) -> bytes: ...`,
      "b.ts": `export interface Base { tag?: string; size?: number }
export interface Log extends Base { tag: string }
export function flat(hooks: object, into: object, parent?: string) { return Object.keys(hooks); }
export const log = {};
export default log;`,
      "c.go": `package a\nimport flag "example.test/pflag"\ntype Level int`,
    },
    `true    a.py#Wait | base defaults to 2 and factor to 1
     false   a.py#Wait | base defaults to 2 and factor to 3
     true    a.py#Wait | Wait defaults base to 2 and factor to 1
     true    a.py#Wait | On the Wait constructor, jitter defaults to False
     false   a.py#Wait | You can't pass jitter to the Wait constructor
     true    a.py#Wait | Wait's first two arguments are base and factor, in that order
     false   a.py#Wait | Wait's first two arguments are factor and base, in that order
     true    a.py#key | key takes only *args and **kwargs
     true    a.py#read | read has a size parameter whose default is -1
     false   a.py#read | The return annotation of read is str
     true    a.py | numpy is imported as np
     unknown a.py | numpy is imported as npy
     true    c.go | pflag is imported under the alias flag
     true    c.go#Level | Level has int as its underlying type
     true    b.ts#Log | Log extends Base and makes tag required
     false   b.ts#Log | Log extends Base and makes size required
     true    b.ts#flat | The third parameter of flat, parent, is an optional string
     false   b.ts#flat | flat requires parent as its third argument
     true    b.ts#flat | flat contains a call to Object.keys
     true    b.ts | log is both a named export and the default export
     false   b.ts#Log | Base is not among the base classes of Log`,
  ));

test("a sentence may speak of several members at once, of gathered arguments, or of a single parameter", () =>
  expectSentences(
    {
      "a.py": `from typing import NoReturn
class Base:
    code = 1
    def close(self): ...
class Codec(Base):
    code = 2
    @staticmethod
    def loads(text): ...
    @staticmethod
    def dumps(value): ...
    def style(self, text: str, **styles): ...
def fail() -> NoReturn: ...`,
      "b.js": "function send(req, path, options) {}\nfunction hidden() {}\nmodule.exports = send;",
      "c.go": `package a
func Has(key string) (ok, evicted bool) { return }
func New(size int, options ...string) {}`,
      "package.json": '{ "name": "a", "dependencies": { "fastq": "1", "ms": "2" } }',
    },
    `true    a.py#Codec | loads and dumps are both static methods
     false   a.py#Codec | loads and style are both static methods
     true    a.py#Codec | Codec overrides code to 2
     true    a.py#Codec | Codec gets its close method from Base
     true    a.py#Codec | Codec's direct parent is Base
     true    a.py#Codec.style | style collects extra keyword arguments in **styles
     unknown a.py#Codec.style | style collects extra keyword arguments in **kwargs
     true    a.py#fail | fail is annotated as NoReturn
     true    b.js | send is assigned to module.exports
     true    b.js#hidden | hidden is a module-level helper that isn't exported
     false   b.js#send | send takes two arguments
     true    c.go#Has | Has returns two booleans
     true    c.go#Has | Has takes a single string
     true    c.go#New | New ends with a variadic options parameter
     true    package.json | It has exactly two runtime dependencies, fastq and ms
     false   package.json | It has exactly two runtime dependencies, fastq and qs`,
  ));
