import { test } from "vitest";
import { expectClaims, expectSentences } from "./claims-table.js";

const FILES = {
  "a.ts": `export interface Base { id: string }
export interface Entry { value: string; ttl?: number; size?: number }
export interface Child extends Base { name: string }
export interface Bag { known: string; [key: string]: string }
export interface Store { get(): string; set(value: string): void; onError: () => void }
export type Retry = { limit?: number; delay?: number };
export type Either = { a: 1 } | { b: 2 };
export type Mode = "fast" | "slow";
export enum Level { Low, High }
export const CODES = ["a", "b"];
export class Queue {
  size = 0;
  #items: string[] = [];
  static from() { return new Queue(); }
  push() {}
  pop() {}
  private grow() {}
}
export class Small extends Queue { pop() {} }
export function run(options: Entry) {}
export interface Lock { acquire(): void }
export namespace Lock { export type Releaser = () => void }
export type Maybe = "a" | null;
export class Cursor { next() {} *[Symbol.iterator]() {} }
export const TWICE = ["a", "a", "b"];`,
  "b.js": `function Pool() { this.size = 0; }
Pool.prototype.open = function () {};
Pool.prototype.close = function () {};
class Loose { constructor(given) { Object.assign(this, given); this.name = ""; } }
const TABLE = { a: 1 };
TABLE.b = 2;
module.exports = { Pool, Loose };`,
  "c.py": `from dataclasses import dataclass
from enum import Enum
from missing import Unknown
__all__ = ["Point", "Color"]
HOOKS = ["response"]
GROWS = ["a"]
GROWS.append("b")
@dataclass
class Point:
    x: int
    y: int = 0
    def norm(self): ...
class Color(Enum):
    RED = 1
    BLUE = 2
class Open(Unknown):
    def run(self): ...
class Reader:
    def __init__(self): ...
    def read(self): ...
class Child(Reader):
    def peek(self): ...`,
  "go.mod": "module example.test/a\n\ngo 1.22\n",
  "d.go": `package a
type Reader interface { Read() error }
type Store interface { Reader; Get() string; Set(string) }
type Group struct { ID, Title string; hidden bool }
type Lists struct { Keys []string; Values []string }
type Parser struct { depth int }
type State int
const ( Idle State = iota; Busy )
type Outer struct { *Parser }
type Table = Lists
func (Table) Len() int { return 0 }
func (p *Parser) Parse() (State, error) { return 0, nil }`,
};

test("only-members lists what a TypeScript or JavaScript type has, and doubts what is inherited, private or open", () =>
  expectClaims(
    FILES,
    `true    a.ts#Entry only-members size, value, ttl
     false   a.ts#Entry only-members value, ttl
     false   a.ts#Entry only-members value, ttl, size, start
     true    a.ts#Entry only-members 3
     false   a.ts#Entry only-members 2
     false   a.ts#Entry only-members 4
     true    a.ts#Entry only-members optional fields: ttl, size
     false   a.ts#Entry only-members optional fields: value, ttl, size
     true    a.ts#Retry only-members required fields: 0
     true    a.ts#Child only-members id, name
     unknown a.ts#Child only-members name
     unknown a.ts#Bag only-members known
     unknown a.ts#Store only-members methods: get, set
     false   a.ts#Store only-members methods: get
     unknown a.ts#Either only-members 1
     true    a.ts#Mode only-members fast, slow
     false   a.ts#Mode only-members fast
     true    a.ts#Level only-members Low, High
     false   a.ts#Level only-members Low
     true    a.ts#CODES only-members "a", "b"
     unknown a.ts#Queue only-members methods: push, pop
     unknown a.ts#Queue only-members fields: size
     false   a.ts#Queue only-members methods: push
     false   a.ts#Queue only-members static members: 0
     unknown a.ts#Small only-members methods: pop
     unknown a.ts#run only-members 1
     absent  a.ts#Nothing only-members 1
     true    b.js#Pool only-members methods: open, close
     false   b.js#Pool only-members methods: open
     unknown b.js#Loose only-members name
     unknown b.js#TABLE only-members a
     unknown a.ts#Lock only-members acquire
     unknown a.ts#Maybe only-members a
     unknown a.ts#Cursor only-members methods: next
     unknown a.ts#TWICE only-members 3`,
  ));

test("only-members lists Python's classes and literals, and Go's structs and interfaces", () =>
  expectClaims(
    FILES,
    `true    c.py#Point only-members fields: x, y
     false   c.py#Point only-members fields: x
     true    c.py#__all__ only-members Point, Color
     false   c.py#__all__ only-members Point
     unknown c.py#GROWS only-members a
     false   c.py#Color only-members RED
     unknown c.py#Open only-members methods: run
     unknown c.py#Reader only-members methods: read
     unknown c.py#Child only-members methods: peek
     true    d.go#Reader only-members methods: Read
     true    d.go#Store only-members methods: Read, Get, Set
     unknown d.go#Store only-members methods: Get, Set
     false   d.go#Store only-members methods: Get
     false   d.go#Group only-members fields: ID, Title
     true    d.go#Group only-members public fields: ID, Title
     true    d.go#Parser only-members public fields: 0
     true    d.go#Parser only-members fields: depth
     true    d.go#Lists only-members methods: Len
     unknown d.go#State only-members Idle, Busy`,
  ));

test("a sentence that counts members or rules out others is checked as a whole list", () =>
  expectSentences(
    FILES,
    `true    d.go#Reader | Reader is an interface with a single method, Read
     true    d.go#Lists | Lists has exactly two fields: Keys and Values
     false   d.go#Group | Group has just one field, ID
     false   d.go#Lists | Lists has two fields, Keys and Items
     unknown d.go#Group | Group has two fields, ID and Title
     true    d.go#Lists | Lists has two string slices, Keys and Values
     false   d.go#Group | Group has two string slices, ID and Title
     true    d.go#Parser | None of Parser's fields are exported
     false   d.go#Group | None of its fields are exported
     true    d.go#Reader | Its only method is Read
     true    a.ts#Retry | Every field of Retry is optional
     false   a.ts#Entry | All of Entry's fields are optional
     unknown a.ts#run | Every parameter of run is optional
     true    a.ts#Entry | value is the only required field of Entry
     false   a.ts#Entry | ttl is its only optional member
     true    a.ts#Entry | Entry has no methods
     false   a.ts#Queue | Queue has no static members
     unknown a.ts#Queue | Queue has only public methods
     true    a.ts | exports two classes, Queue and Small
     false   a.ts | exports two classes, Queue and Stack
     true    c.py#__all__ | __all__ lists exactly Point and Color
     true    c.py#Child | Child inherits read rather than overriding it
     false   c.py#Child | Child inherits peek instead of defining its own
     true    c.py#Child | Child inherits read from Reader rather than overriding it
     unknown c.py#Child | Child inherits read from Point rather than overriding it
     true    d.go#Outer | Outer inherits Parse rather than overriding it
     unknown d.go#State | State has two members, Idle and Busy
     true    d.go#Group | Group's exported fields are ID and Title
     true    a.ts | The file has no imports at all
     false   c.py | c.py does not import anything
     true    a.ts#Small | Small inherits push rather than overriding it
     unknown a.ts#Small | Small inherits pop rather than overriding it
     true    d.go#Parser.Parse | Parse returns an error along with the State || (State, error)`,
  ));
