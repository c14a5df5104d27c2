import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { scratch } from "../support/scratch.js";
import { expectClaims, verdictOn } from "./claims-table.js";

beforeEach(() => {
  for (const name of ["GOROOT", "GOMODCACHE"]) vi.stubEnv(name, "/no/go/here");
});
afterEach(() => vi.unstubAllEnvs());

const files = {
  "store/a.go": `package store

import (
	"context"
	"sync"
	js "encoding/json"
	"example.org/vendor/far"
)

// func Ghost() {}
const ( Low = iota; High )
var hidden = \`func Phantom() {}\`

type ID = string
type Name string
type Base struct { Created, Updated int64; Tag string }
type Other struct { Tag string }
type Store struct { *Base; Other; items map[ID][]byte; Hook func(n int) error }
type Guarded struct { sync.Mutex; n int }
type Copy Base
type Twin = Base
type Reader interface { Read(p []byte) (n int, err error) }
type ReadCloser interface { Reader; Close() error }
type Stack[T any] struct { items []T }

type Ints struct { Stack[int] }

func (b *Base) Touch(at int64) {}
func (s *Stack[T]) Push(item T) {}

func Open(ctx context.Context, a, b ID, name Name, any1 interface{}, t far.Thing, in <-chan int, tags ...string) (*Store, error) {
	// erase()
	js.Marshal("wipe()")
	helper[int](1)
	go each(visit)
	return nil, nil
}

func shadow(visit func()) { visit() }
func visit() {}
`,
  "store/b.go": "package store\n\nfunc (s Store) Get(id ID) []byte { return nil }\nfunc Elsewhere() {}\n",
  "store/b_test.go": "package store\n\nfunc (s Store) OnlyInTests() {}\n",
  "broken/a.go": "package broken\n\nfunc F() { g(1 }\n",
};

test("Go symbols are read from the code of the whole package", () =>
  expectClaims(
    files,
    `true    store/a.go#Open exists
     true    store/a.go#High exists
     false   store/a.go#Ghost exists
     false   store/a.go#Phantom exists
     unknown store/a.go#Elsewhere exists
     unknown store/a.go#Touch exists
     true    store/a.go exports Open
     false   store/a.go exports hidden
     false   store/a.go exports Close1
     unknown store/a.go exports Touch
     true    store/b.go#Store.Get parameter id: string
     unknown broken/a.go#F exists
     false   store/a.go contains erase()
     unknown store/a.go contains wipe()
     true    store/a.go#Open calls js.Marshal
     true    store/a.go#Open calls json.Marshal
     true    store/a.go#Open calls helper
     false   store/a.go#Open calls erase
     unknown store/a.go#Open calls visit
     unknown store/a.go#shadow calls visit`,
  ));

test("Go members include promoted ones, by the language's rules", () =>
  expectClaims(
    files,
    `true    store/a.go#Store member Updated: int64
     true    store/a.go#Store member Base: *Base
     false   store/a.go#Store member Base: Base
     true    store/a.go#Store member Get
     true    store/a.go#Store.Touch parameter at: int64
     true    store/a.go#Store.Hook returns error
     true    store/a.go#Store member items: map[string][]uint8
     unknown store/a.go#Store member Tag
     false   store/a.go#Store member OnlyInTests
     false   store/a.go#Base member Get
     true    store/a.go#Guarded member n
     unknown store/a.go#Guarded member Lock
     true    store/a.go#Copy member Created
     false   store/a.go#Copy member Touch
     true    store/a.go#Twin member Touch
     true    store/a.go#ReadCloser.Read returns (int, error)
     false   store/a.go#Reader member Close
     unknown store/a.go#Ints.Push parameter item: int
     true    store/a.go#Stack.Push parameter item: T`,
  ));

test("Go types are compared through aliases, and not through defined types", () =>
  expectClaims(
    files,
    `true    store/a.go#Open parameter ctx: context.Context
     false   store/a.go#Open parameter ctx: string
     true    store/a.go#Open parameter a: string
     false   store/a.go#Open parameter name: string
     true    store/a.go#Open parameter any1: any
     unknown store/a.go#Open parameter t: string
     true    store/a.go#Open parameter in: <-chan int
     false   store/a.go#Open parameter in: chan int
     true    store/a.go#Open parameter tags: ...string
     true    store/a.go#Open parameter tags: []string
     unknown store/a.go#Open parameter tags: string
     false   store/a.go#Open parameter other
     true    store/a.go#Open returns (*Store, error)
     true    store/a.go#Open returns *Store, error
     false   store/a.go#Open returns (Store, error)
     false   store/a.go#Open returns (error, *Store)
     unknown store/a.go#Open returns error
     false   store/a.go#Open returns int
     false   store/a.go#visit returns error`,
  ));

test("Go constants have the values and types that the compiler gives them", () =>
  expectClaims(
    {
      "a.go": `package a
import "time"
type Level int
type Mode string
const (
	Debug Level = iota - 1
	// A comment takes no number.
	Info
	_
	Error
)
const (
	_  = iota
	KB = 1 << (10 * iota)
	MB
)
const (
	Timeout = 2*time.Minute + 30*time.Second
	Half    = 127 >> 1
	Mixed   = 1 | 1 + 2
	Third   = 7 / 2
	Ratio   = 7 / 2.0
	Sum     = 0.1 + 0.2
	Top     = Level(9)
	Fast    = Mode("fast")
	Comma   = ','
	Perm    = 0644
	Huge    = 1<<64 - 1
	Loop    = Loop + 1
	Accent  = "\\xc3\\xa9"
	Path    = Folder + "/" + Folder
	Folder  = "a" + "b"
	Echo    = Echo + Echo + Echo + Echo + "x"
	on      = false
)
var enabled, names = on, []string{"a", "b"}
var limit = 5
var copied = limit
var unset int
var shared = &Config{}
var made = build()
type Config struct { Retries int }
func build() Config { return Config{} }
`,
    },
    `true    a.go#Debug value -1
     true    a.go#Info value 0
     true    a.go#Error value 2
     false   a.go#Error value 1
     true    a.go#Error type Level
     false   a.go#Error type int
     true    a.go#MB value 1 << 20
     false   a.go#KB value 1000
     true    a.go#Timeout value 150 * time.Second
     false   a.go#Timeout value time.Minute
     true    a.go#Half value 63
     true    a.go#Mixed value 3
     true    a.go#Third value 3
     unknown a.go#Ratio value 3
     unknown a.go#Sum value 0.3
     true    a.go#Top value 9
     true    a.go#Fast value "fast"
     false   a.go#Fast value "slow"
     true    a.go#Fast type Mode
     unknown a.go#Comma value 44
     true    a.go#Perm value 420
     true    a.go#Huge value 1<<64 - 1
     unknown a.go#Loop value 1
     unknown a.go#Echo value "x"
     unknown a.go#Accent value "é"
     true    a.go#Path value "ab/ab"
     true    a.go#KB type int
     unknown a.go#KB type int64
     false   a.go#KB type string
     false   a.go#limit type int64
     false   a.go#enabled value true
     true    a.go#names value ["a", "b"]
     true    a.go#names type []string
     unknown a.go#copied value 5
     unknown a.go#unset value 0
     true    a.go#shared type *Config
     true    a.go#made member Retries: int
     unknown a.go#Config default Retries = 3
     true    a.go#KB contains 10 * iota
     true    a.go#limit contains var limit = 5`,
  ));

const shapes = {
  "a.go": `package a
import js "encoding/json"
type H map[string]any
type Handler func(*Context) error
type Chain Handler
type Option func(*Context)
type Named interface { Name() string }
type Entry interface { Named; error }
type Number interface { Named; ~int }
type Base struct{}
func (*Base) Name() string { return "" }
type Context struct {
	Base
	Retries int
	// Old is the former name.
	//
	// Deprecated: use Retries.
	Old int
	Next int // Deprecated: gone
	Last int
}
func (c Context) Error() string { return js.Number("").String() }
type Outer struct { *Context }
type Wrong struct { Error func() string }
func (Wrong) Name() []byte { return nil }
type Left struct { Base }
type Both struct { Left; Context }
type Ring struct { *Ring }

// Deprecated: use Run.
func Start() {}
// Run replaces what is deprecated.
func Run(c *Context, h Handler, opts ...Option) (n int, err error) { return }
func WithTimeout() Option { return nil }
`,
};

test("a Go type extends what it embeds, and implements by its method set", async () => {
  await expectClaims(
    shapes,
    `true    a.go#Outer extends Context
     true    a.go#Outer extends *a.Context
     true    a.go#Outer extends Base
     false   a.go#Outer extends Base directly
     false   a.go#Context extends *Base
     false   a.go#Base extends Context
     true    a.go#Entry extends Named
     unknown a.go#Chain extends Handler
     true    a.go#Context implements Entry
     true    a.go#Context implements error
     false   a.go#Base implements error
     false   a.go#Wrong implements error
     false   a.go#Wrong implements Named
     true    a.go#Entry implements Named
     false   a.go#Named implements Entry
     unknown a.go#Both implements Named
     unknown a.go#Base implements Number
     unknown a.go#Context implements Base
     unknown a.go#Base implements io.Reader
     false   a.go#Ring member Other`,
  );
  const root = scratch(shapes);
  expect((await verdictOn(root, "a.go#Context implements Named")).evidence).toContain("by pointer");
  expect((await verdictOn(root, "a.go#Outer implements Named")).evidence).toContain("by value");
  expect((await verdictOn(root, "a.go#Wrong implements Named")).evidence).toContain("Name() []byte");
});

test("Go declarations have kinds, types, signatures and imports", () =>
  expectClaims(
    shapes,
    `true    a.go#H type map[string]interface{}
     false   a.go#H type map[string]string
     true    a.go#H type map
     true    a.go#Chain type func(c *a.Context) error
     true    a.go#Chain returns error
     true    a.go#Context is struct
     false   a.go#Context is interface
     unknown a.go#Context is class
     true    a.go#Context.Error is method
     false   a.go#Context.Error is pointer-receiver
     true    a.go#Context.Name is pointer-receiver
     true    a.go#Context.Old is deprecated
     true    a.go#Context.Next is deprecated
     false   a.go#Context.Last is deprecated
     true    a.go#Start is deprecated
     unknown a.go#Run is deprecated
     false   a.go#WithTimeout is deprecated
     false   a.go#Run is private
     false   a.go#Run async
     false   a.go#Run decorator cache
     true    a.go#Run required c
     true    a.go#Run optional opts
     false   a.go#Run default c = nil
     true    a.go#Run parameter c.Retries: int
     false   a.go#Run parameter c.Error
     unknown a.go#Run parameter Retries
     unknown a.go#Run option timeout
     false   a.go#Run option depth
     unknown a.go#Run parameter h: func(*Context) error
     false   a.go#Run parameter h: func(*Context)
     true    a.go#Run returns (n int, err error)
     unknown a.go#Run returns (count int, err error)
     true    a.go#Run signature func Run(c *Context, h Handler, opts ...Option) (int, error)
     false   a.go#Run signature func Run(h Handler, c *Context, opts ...Option) (int, error)
     unknown a.go#Run signature func Run(c, h, opts)
     true    a.go#Handler signature func(*Context) error
     true    a.go#Start returns nothing
     false   a.go#Run returns nothing
     true    a.go#Run returns (a number, an error)
     false   a.go#Start returns an error
     false   a.go#H type a slice
     false   a.go#Context.Retries type a bool
     unknown a.go#Context member Name: string
     true    a.go imports encoding/json
     true    a.go imports Number from encoding/json
     false   a.go imports os`,
  ));

test("declarations under build tags answer what they agree on", () =>
  expectClaims(
    {
      "sys/a.go": "package sys\ntype File struct { *file }\nconst Twice = Page * 2\nconst Both = Sep + Sep\n",
      "sys/a_unix.go": `//go:build unix\n\npackage sys
const Page, Sep = 4096, "/"
type file struct { name string; fd int }
func Open(path string, mode uint32) error { return nil }`,
      "sys/a_windows.go": `package sys
const Page, Sep = 1 << 12, ";"
type file struct { name string }
func Open(_ string, mode int) error { return nil }`,
      "sys/gen.go": "//go:build ignore\n\npackage sys\nfunc Generate() {}\n",
      "sys/v2.go": "//go:build goexperiment.jsonv2\n\npackage sys\nconst Page = 1\n",
      "sys/a_test.go": "package sys\nfunc Fixture() {}\n",
    },
    `true    sys#Page value 4096
     true    sys#Twice value 8192
     unknown sys#Sep value "/"
     unknown sys#Both value "//"
     true    sys/a_unix.go#Sep value "/"
     true    sys#Open parameter path: string
     unknown sys#Open parameter mode: int
     false   sys#Open returns bool
     true    sys#File member name: string
     unknown sys#File member fd
     false   sys#File member size
     true    sys exports Open
     false   sys exports Generate
     unknown sys#Fixture exists`,
  ));

test("a defined Go type is none of the kinds that differ from what lies beneath it", () =>
  expectClaims(
    {
      "a.go": `package a

type State int
type kind uint8
type Level int8
type Mode kind
type Number string
type Names []string
type Value interface{ Get() any }
type Stringer interface{ String() string }
type Config struct{ Level Level }
type ResponseWriter interface{}
type Context struct{}

const top = 1 << 63

func (s State) String() string { return "" }
func (s State) Error() string { return "" }
func (n Names) Len() int { return 0 }
func Now() State { return 0 }
func Kind() kind { return 0 }
func Both() (State, error) { return 0, nil }
func Parse() Number { return "" }
func All() Names { return nil }
func Held() Value { return nil }
func Any() interface{} { return nil }
func Get(url string, cfg Config) {}
func Serve(c *Context, w ResponseWriter) {}
`,
    },
    `false   a.go#State type a string
     true    a.go#State type an integer
     unknown a.go#State type a Stringer
     unknown a.go#State type an error
     false   a.go#State type a Config
     false   a.go#kind type an int
     true    a.go#kind type an integer
     unknown a.go#Level type an int
     true    a.go#Mode type a kind
     false   a.go#Config.Level type a bool
     true    a.go#Now returns a State
     false   a.go#Now returns a string
     unknown a.go#Now returns an int
     unknown a.go#Now returns an error
     false   a.go#Kind returns an int
     true    a.go#Both returns (a State, an error)
     false   a.go#Both returns (a string, an error)
     unknown a.go#Parse returns a number
     true    a.go#Names type a slice of strings
     unknown a.go#Names type an array of strings
     false   a.go#All returns a string
     true    a.go#All returns a slice
     unknown a.go#Held returns a string
     false   a.go#Any returns an error
     false   a.go#Get parameters a context, ...
     false   a.go#Get parameters ..., a *Config, ...
     true    a.go#Serve parameters a context, the response writer
     false   a.go#top value 1 << 31
     true    a.go#top value 9223372036854775808`,
  ));

test("a generic Go type implements an interface whose type parameters stand in the same places", () =>
  expectClaims(
    {
      "a.go": `package a

type Cache[K comparable, V any] interface{ Get(key K) V }
type Flipped[K comparable, V comparable] interface{ Cache[V, K] }
type LRU[A comparable, B any] struct{}
type Outer[A comparable, B comparable] struct{ LRU[B, A] }
type Same[A comparable, B any] struct{}

func (c *LRU[X, Y]) Get(key X) (value Y) { return }
func (c *LRU[X, Y]) MarshalJSON() {}
func (c *LRU[X, Y]) Scanner() {}
func (c *Same[X, Y]) Get(key X) X { return key }
`,
    },
    `true    a.go#LRU implements Cache
     true    a.go#LRU implements Cache[A, B]
     unknown a.go#LRU implements Cache[B, A]
     unknown a.go#LRU implements Flipped
     unknown a.go#Outer implements Cache
     unknown a.go#Same implements Cache
     true    a.go#LRU implements MarshalJSON
     unknown a.go#LRU implements Scanner`,
  ));

test("a call through one imported Go package is no call through another", () =>
  expectClaims(
    {
      "a.go": `package a

import (
	"encoding/gob"
	"fmt"
	"io/ioutil"
	"net/http"
	"net/url"
	v1 "example.org/api/core/v1"
)

func Load() { gob.NewDecoder(nil); ioutil.ReadAll(nil); http.DefaultClient.Do(nil); v1.Add() }
func Print() { fmt.Print() }
func Own() { Print() }
func Show(all []url.URL) { for _, url := range all { url.String() } }
`,
    },
    `true    a.go#Load calls gob.NewDecoder
     false   a.go#Load calls json.NewDecoder
     false   a.go#Load calls io.ReadAll
     unknown a.go#Load calls Client.Do
     true    a.go#Load calls core.Add
     unknown a.go#Own calls fmt.Print
     unknown a.go#Show calls URL.String`,
  ));
