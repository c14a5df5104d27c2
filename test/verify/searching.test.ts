import { expect, test } from "vitest";
import { scratch } from "../support/scratch.js";
import { expectClaims, verdictOn } from "./claims-table.js";

test("contains sees code, and comments and literals only with their delimiters", () =>
  expectClaims(
    {
      "a.ts": [
        "// TODO: dropTable()",
        '/** uses "quoted" and legacy() */',
        'const url = "http://host/path", two = "a  b"; const retries = 30, rate = 1.5;',
        // biome-ignore lint/suspicious/noTemplateCurlyInString: this is the source under test
        "const text = `inText ${inCode(1)} afterText`, pattern = /inRegex\\/\\//; afterRegex();",
        "export function getUserById(id: string) {",
        "  return id === null ? load(",
        "    id ) : 0;",
        "}",
      ].join("\n"),
      "view.tsx": "export const view = <p>see http://host and erase() {shown()}</p>; // hidden()",
      "broken.ts": 'const a = "unclosed; run();',
      "empty.ts": "",
      "style.ts": "/// note\nload('fs',\n  1,\n);",
    },
    `false   a.ts contains dropTable()
     true    a.ts contains // TODO: dropTable()
     false   a.ts contains legacy()
     false   a.ts contains "quoted"
     unknown a.ts contains host/path
     true    a.ts contains "http://host/path"
     true    a.ts contains retries=30
     false   a.ts contains "a b"
     unknown a.ts contains retries = 3
     unknown a.ts contains rate = 1
     unknown a.ts contains getUser
     unknown a.ts contains == null
     unknown a.ts contains inText
     unknown a.ts contains afterText
     true    a.ts contains inCode(1)
     unknown a.ts contains inRegex
     true    a.ts contains afterRegex()
     true    a.ts contains load(id)
     false   a.ts contains l.ad(
     true    a.ts:6 contains load(id)
     false   a.ts:5 contains load(
     true    a.ts:5-6 contains load(
     absent  a.ts:99 contains load(
     true    a.ts#getUserById contains load(
     false   a.ts#getUserById contains retries
     unknown view.tsx contains erase()
     true    view.tsx contains shown()
     false   view.tsx contains hidden()
     unknown broken.ts contains run()
     true    style.ts contains // note
     false   style.ts contains / note
     unknown style.ts contains load("fs"
     unknown style.ts contains load('fs', 1)
     false   empty.ts contains run()`,
  ));

test("calls finds calls through aliases, and doubts what is only handed on", () =>
  expectClaims(
    {
      "b.ts": "export function original() {} export class Repo { save() {} }",
      "a.ts": `import { original as renamed, Repo } from "./b";
        function helper() {} function unused() {} function visit() {}
        export class Service {
          repo = new Repo();
          run() {
            // unused();
            const text = "unused()";
            renamed(); this.repo?.save(); [1].forEach(visit); helper.call(null); JSON.parse(text);
          }
          idle() {}
        }
        export function shadow(helper: () => void) { helper(); }
        export function dynamic(table: Record<string, () => void>, key: string) { table[key](); }
        export function viaConst() { const go = helper; go(); }
        export function over(a: string): void;
        export function over(a: unknown) { helper(); }
        export const alias = shadow;
        export interface Port { send(): void }
        export function remote(rpc: { call(): void }) { rpc.call(); }
        export function nested() { return () => helper(); }`,
      "c.ts": 'import { original } from "./b"; export function defined() {} export { original };',
    },
    `true    a.ts#Service.run calls renamed
     true    a.ts#Service.run calls original
     true    a.ts#Service.run calls save
     true    a.ts#Service.run calls this.repo.save()
     true    a.ts#Service.run calls Repo.save
     unknown a.ts#Service.run calls other.save
     false   a.ts#Service.run calls ave
     false   a.ts#Service.run calls repo
     false   a.ts#Service.run calls unused
     false   a.ts#Service.run calls run
     unknown a.ts#Service.run calls visit
     true    a.ts#Service.run calls helper
     true    a.ts#Service.run calls JSON.parse
     false   a.ts#Service.idle calls save
     true    a.ts#Service calls Repo
     unknown a.ts#shadow calls helper
     unknown a.ts#dynamic calls helper
     true    a.ts#viaConst calls helper
     true    a.ts#over calls helper
     unknown a.ts#alias calls visit
     unknown a.ts#Port.send calls visit
     true    a.ts#nested calls helper
     unknown a.ts#remote calls rpc
     true    a.ts:8 calls save
     false   a.ts:6 calls unused
     false   c.ts calls original
     false   c.ts calls defined`,
  ));

test("matches takes ast-grep patterns, and a malformed one verifies neither itself nor its negation", () =>
  expectClaims(
    {
      "a.ts": "// eval(x)\nexport class A { run(a: string) { console.log(a, 1); } idle() {} }\nif (a) { b(); }",
      "a.py": 'def run(a):\n    print("x", a)\n',
      "a.go": 'package a\nfunc run() { fmt.Println("x")\n if err != nil { return } }\n',
      "parts.tsx": "interface A { id: string }\nf({ secure: false }); try {} catch (e) {}\n<b onClick={go} />;",
      "forms.ts": "useState<string>(a); log?.info(a); done?.(a);",
      "parts.py": "get(url, verify=False); sum(a for a in b)",
      "parts.go": "package a\nvar c = Config{Insecure: true}\nvar d = Make[int](1)",
      "broken.ts": "eval(x",
      "a.md": "eval(x)",
    },
    `true    a.ts matches console.log($$$)
     true    a.ts matches console . log ( $A , 1 )
     false   a.ts matches console.log($A)
     false   a.ts matches eval($A)
     true    a.ts#A.run matches console.log($$$ARGS)
     false   a.ts#A.idle matches console.log($$$ARGS)
     true    a.ts matches run($P: string) { $$$ }
     true    a.ts matches if ($C) { $$$ }
     unknown a.ts matches eval(
     unknown a.ts matches if (a) {
     unknown a.ts matches a(); b();
     unknown a.ts matches )))
     true    a.py matches print($$$)
     true    a.py matches def run($$$): $$$
     false   a.py matches input($$$)
     unknown a.py matches def run(
     true    a.go matches fmt.Println($A)
     true    a.go matches if err != nil { $$$ }
     false   a.go matches fmt.Printf($$$)
     true    parts.tsx matches id: string
     true    parts.tsx matches secure: $V
     true    parts.tsx matches { secure: false }
     false   parts.tsx matches secure: true
     true    parts.tsx matches catch ($E) {}
     true    parts.tsx matches onClick={$F}
     true    parts.py matches verify=False
     true    parts.go matches Insecure: true
     unknown forms.ts matches useState($$$)
     unknown forms.ts matches $A.info($$$)
     unknown forms.ts matches done($A)
     false   forms.ts matches useRef($$$)
     unknown parts.py matches sum($$$)
     unknown parts.go matches Make($$$)
     unknown parts.py matches get(...)
     unknown a.ts matches console.log($a, 1)
     unknown broken.ts matches eval($A)
     unknown a.md matches eval($A)`,
  ));

test("a folder is searched file by file, without installed packages", () =>
  expectClaims(
    {
      "src/a.ts": "first();",
      "src/deep/b.py": "second()  # third()",
      "src/node_modules/x/index.js": "fourth();",
      "src/image.png": Buffer.from([0x89, 0x50, 0x4e, 0x47, 0]),
      "src/claims.json": '"fifth()"',
      "half/good.ts": "first();",
      "half/broken.ts": "second(;",
    },
    `true    src contains second()
     false   src contains third()
     false   src contains fourth()
     unknown src contains fifth()
     true    src calls first
     true    src matches second()
     true    half contains first()
     unknown half contains second(
     unknown src/image.png contains PNG
     true    src/image.png exists`,
  ));

test("other text goes through plain search, and the verdict says so", async () => {
  const root = scratch({
    "mac.txt": "cafe\u0301",
    "doc.rs": "//! fn main() {}\n",
    "main.rs": "// fn ghost() {}\nfn real() {}\n",
    "old.txt": Buffer.from("caf\xe9 open", "latin1"),
  });
  await expectClaims(
    root,
    `true    main.rs contains fn real()
     unknown main.rs contains fn ghost()
     unknown doc.rs contains fn main()
     true    doc.rs mentions fn main()
     false   main.rs contains fn other()
     unknown main.rs#ghost exists
     false   main.rs#other exists
     unknown main.rs calls real
     unknown main.rs#real parameter a
     unknown mac.txt contains café
     true    old.txt contains open
     unknown old.txt contains café`,
  );
  expect((await verdictOn(root, "main.rs contains fn ghost()")).statement).toContain("plain text search");
});

test("value compares JSON and YAML values exactly", () =>
  expectClaims(
    {
      "a.json":
        '{\n\t// comment\n\t"n": 1.0, "id": 9007199254740993, "url": "http://x", "a/b": {"k=v": [null, {"z": 1, "y": "2"}]},\n}',
      "a.yaml": "base: &base {port: 80}\nweb:\n  <<: *base\n  on: yes\n  version: 1.10\n  limit: .inf\n  404: gone\n",
      "tagged.yaml": "a: !Ref Bucket",
      "many.yaml": "a: 1\n---\na: 2\n",
      "twice.json": '{"a": 1, "a": 2}',
      "broken.json": '{"a": 1',
      "a.toml": "a = 1",
    },
    `true    a.json value /n = 1
     false   a.json value /n = "1"
     true    a.json value /id = 9007199254740993
     false   a.json value /id = 9007199254740992
     true    a.json value /url="http://x"
     true    a.json value /a~1b/k=v/1 = {"y": "2", "z": 1}
     false   a.json value /a~1b/k=v/1 = {"z": 1}
     true    a.json value /a~1b/k=v/0 = null
     false   a.json value /a~1b/k=v/2 = null
     false   a.json value /a~1b/k=v/length = 2
     false   a.json value /url/length = 8
     false   a.json value /constructor/name = "Object"
     true    a.yaml value /web/port = 80
     true    a.yaml value /web/on = "yes"
     false   a.yaml value /web/version = "1.10"
     false   a.yaml value /web/limit = null
     true    a.yaml value /web/404 = "gone"
     unknown tagged.yaml value /a = "Bucket"
     unknown many.yaml value /a = 1
     unknown twice.json value /a = 2
     unknown broken.json value /a = 1
     true    a.toml value /a = 1
     absent  gone.json value /a = 1`,
  ));

test("a source file reads the same however it was saved", async () => {
  const text = "// é😀\nexport function f(a: string) {\n  g();\n}\n";
  const python = '# é😀\ndef f(a: str):\n    "é😀"; g()\n';
  const forms = {
    crlf: (each) => each.replaceAll("\n", "\r\n"),
    bom: (each) => `\ufeff${each}`,
    utf16: (each) => Buffer.from(`\ufeff${each}`, "utf16le"),
    latin1: (each) => Buffer.from(each.replaceAll("😀", ""), "latin1"),
  };
  const files = Object.entries(forms).flatMap(([name, save]) => [
    [`${name}.ts`, save(text)],
    [`${name}.py`, save(python)],
  ]);
  const rows = files.map(([name]) => `true ${name}:2 parameter a\ntrue ${name}:3 contains g()\ntrue ${name}#f calls g`);
  await expectClaims(Object.fromEntries(files), rows.join("\n"));
});

test("imports tells a wildcard import from any import", () =>
  expectClaims(
    { "star.py": "from os import *", "plain.py": "import os", "none.py": "x = 1" },
    `true    star.py imports *
     false   plain.py imports *
     true    plain.py imports any module
     false   none.py imports any module`,
  ));
