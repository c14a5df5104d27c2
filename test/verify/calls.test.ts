import { test } from "vitest";
import { expectClaims } from "./claims-table.js";

test("a name that a script takes from a module is a call of that module's function", () =>
  expectClaims(
    {
      "a.js": `var resolve = require("path").resolve
var join = require("path").normalize
const { readFile, stat: access } = require("node:fs")
const { stringify } = require("jsonfile/utils")
const { parse } = require("./json.js")
function run() { resolve(); join(); readFile(); access(); stringify(); parse() }
function local() {
  const { exec } = require("child_process")
}
function given(exec) { exec() }
function wait() { return new Promise((resolve) => resolve()) }
`,
    },
    `true    a.js#run calls path.resolve
     unknown a.js#run calls url.resolve
     unknown a.js#run calls path.join
     true    a.js#run calls fs.readFile
     unknown a.js#run calls fs.access
     false   a.js#run calls JSON.stringify
     unknown a.js#run calls JSON.parse
     unknown a.js#given calls child_process.exec
     unknown a.js#wait calls path.resolve`,
  ));
