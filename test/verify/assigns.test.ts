import { test } from "vitest";
import { expectClaims, expectSentences } from "./claims-table.js";

test("assigns reads statements, declarations and literals of JavaScript, and no comment, string or type", () =>
  expectClaims(
    {
      "a.ts": `export function reply(res: any, options: { size: number }, headers: any) {
  // res.statusCode = 200
  res.statusCode = 304;
  const note = "mode = 1", limit = options.size || 10;
  headers["Accept"] = "text/html";
  return { "max-age": 60 * 60, cached: note.length > limit ? 1 : 0 };
}`,
    },
    `true    a.ts#reply assigns statusCode = 304
     true    a.ts#reply assigns res.statusCode = 304
     unknown a.ts#reply assigns this.statusCode = 304
     false   a.ts#reply assigns statusCode = 200
     true    a.ts#reply assigns limit = 10
     true    a.ts#reply assigns Accept = "text/html"
     true    a.ts#reply assigns max-age = 3600
     unknown a.ts#reply assigns cached = 2
     unknown a.ts#reply assigns mode = 1
     unknown a.ts#reply assigns size = number
     true    a.ts:3 assigns statusCode = 304
     unknown a.ts:4 assigns statusCode = 304`,
  ));

test("assigns pairs each name with its own value in Python and Go", () =>
  expectClaims(
    {
      "a.py": `def run(self, config):
    low, high = 0, 100
    self.tries: int = 0
    pair = 1, 2
    half = 7 // 2
    debug = False
    setattr(config, "debug", True)
    first, rest = split()
    start(daemon=True)`,
      "a.go": `package a
func Run() *Pool {
	low, high := 0, 100
	var size int = 3
	var count int
	count += 5
	return &Pool{Name: "a"}
}`,
    },
    `true    a.py#run assigns high = 100
     false   a.py#run assigns high = 7
     true    a.py#run assigns tries = 0
     true    a.py#run assigns pair = (1, 2)
     unknown a.py#run assigns half = 7
     unknown a.py#run assigns int = 0
     unknown a.py#run assigns debug = True
     unknown a.py#run assigns first = 1
     true    a.py#run assigns daemon = True
     true    a.go#Run assigns high = 100
     true    a.go#Run assigns size = 3
     unknown a.go#Run assigns count = 0
     unknown a.go#Run assigns count = 5
     false   a.go#Run assigns Name = "b"`,
  ));

test("assigns says what it takes, and that it needs code", () =>
  expectClaims(
    { "a.ts": "export const a = 1;", "a.txt": "a = 1" },
    `unknown a.ts assigns a
     unknown a.txt assigns a = 1`,
  ));

test("with a whole statement as evidence, assigns is prose, and the statement is looked for", () =>
  expectSentences(
    { "a.ts": "export function f() { let total = 1; return total; }" },
    `true  a.ts#f | assigns || let total = 1;
     false a.ts#f | assigns || let count = 1;`,
  ));
