import { beforeEach, test, vi } from "vitest";
import { expectClaims } from "./claims-table.js";

beforeEach(() => {
  for (const name of ["PATH", "VIRTUAL_ENV", "CONDA_PREFIX"]) vi.stubEnv(name, "");
  return vi.unstubAllEnvs;
});

test("Python defaults and constants are followed to their values", () =>
  expectClaims(
    {
      "limits.py": "MINUTE = 60\n",
      "a.py": `import enum, limits
from typing import overload
from limits import MINUTE
HOUR = 60 * MINUTE
HALF = 7 // 2
NAMES = ["a",  #first
    "b"]
GROWN = ["a"]
GROWN.append("b")
ONE, TWO = 1, 2
UNSET = object()
OTHER = object()
class Mode(enum.Enum):
    FAST = enum.auto()
    SLOW = enum.auto()
def run(a, /, code: int = 0, *, wait=limits.MINUTE, mode=Mode.FAST, mark=UNSET): pass
@overload
def pick(key: str, strict: bool = ...) -> str: ...
@overload
def pick(key: int, strict: bool = ...) -> int: ...
def pick(key, strict=True): return key
class Pool:
    HOUR = 1
    def __init__(self, size: int = 4, name: str | None = None, span=HOUR, MINUTE=5):
        self.size = size
        name = name or "pool"
        self.name = name
        self.step = MINUTE + 1
        self.closed = False
    def close(self): self.closed = True
class Child(Pool): pass
class Empty: pass
`,
    },
    `true    a.py#HOUR value 3600
     false   a.py#HOUR value 60
     unknown a.py#HALF value 7
     true    a.py#NAMES value ["a", "b"]
     unknown a.py#GROWN value ["a", "b"]
     unknown a.py#TWO value 1
     true    limits.py#MINUTE type int
     false   limits.py#MINUTE type str
     true    a.py#run parameter code: int = 0
     false   a.py#run parameter code: int = 1
     true    a.py#run parameter code: integer
     true    a.py#run default wait = 60
     true    a.py#run default mode = Mode.FAST
     false   a.py#run default mode = Mode.SLOW
     unknown a.py#run default mark = OTHER
     false   a.py#run default a
     true    a.py#run required a
     true    a.py#run keyword-only wait
     false   a.py#run keyword-only code
     true    a.py#pick default strict = True
     false   a.py#pick default strict = False
     true    a.py#Child default span = 1
     true    a.py#Child member size: int = 4
     false   a.py#Child member size: str
     unknown a.py#Child member name: str
     unknown a.py#Pool.step value 61
     true    a.py#Pool member closed: bool = False
     true    a.py#Pool.close signature def close(self) -> None
     false   a.py#Pool.close returns bool
     false   a.py#Empty parameter size`,
  ));

test("dataclasses, attrs, pydantic models, named tuples and typed dicts take their fields", () =>
  expectClaims(
    {
      "a.py": `import attr, attrs
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, ClassVar, Literal, NamedTuple, NotRequired, Optional, Required, TypedDict
from pydantic import BaseModel, Field
@dataclass(frozen=True)
class Base:
    id: int
    count: ClassVar[int] = 0
@dataclass(frozen=True)
class Job(Base):
    tags: list[str] = field(default_factory=list)
    cache: dict = field(init=False)
    _: KW_ONLY
    tries: int = field(default=3)
@attrs.define
class New:
    _secret: str
    size: int = attrs.field(default=2)
@attr.s
class Old:
    x = attr.ib(1)
    note: str = "no field"
class User(BaseModel):
    name: str = Field(..., alias="userName")
    age: Annotated[int, Field(default=18)]
    nick: Optional[str]
class Point(NamedTuple):
    x: int
    y: int = 0
class Loose(TypedDict, total=False):
    x: Required[int]
    y: int
class Strict(Loose):
    z: str
    w: NotRequired[str]
Mode = Literal["a", "b"]
`,
    },
    `true    a.py#Job signature Job(id: int, tags: list[str] = [], *, tries: int = 3)
     true    a.py#Job.__init__ parameter id: int
     false   a.py#Job parameter count
     false   a.py#Job parameter cache
     true    a.py#Job.tries value 3
     false   a.py#Job.id optional
     true    a.py#Job.id is readonly
     true    a.py#New parameter secret: str
     true    a.py#New default size = 2
     true    a.py#Old default x = 1
     false   a.py#Old parameter note
     true    a.py#User required userName
     unknown a.py#User parameter name
     true    a.py#User default age = 18
     unknown a.py#User required nick
     true    a.py#Point default y = 0
     true    a.py#Point member _replace
     false   a.py#Point member z
     true    a.py#Strict member y?: int
     false   a.py#Strict member x?: int
     true    a.py#Strict required z
     true    a.py#Strict optional w
     false   a.py#Strict member v
     true    a.py#Mode member 'a'
     false   a.py#Mode member 'c'`,
  ));

test("the keywords of **kwargs are those that are declared, read or passed on", () =>
  expectClaims(
    {
      "a.py": `from typing import TypedDict, Unpack
class Options(TypedDict, total=False):
    retries: int
def typed(url: str, **options: Unpack[Options]): pass
def holder(options: Options | None = None): pass
def reads(**kwargs):
    return kwargs.pop("timeout", 30)
def ping(**kwargs): pong(**kwargs)
def pong(**kwargs): ping(**kwargs)
class Base:
    def __init__(self, name: str, debug: bool = False): pass
class Child(Base):
    def __init__(self, **kwargs):
        super().__init__("child", **kwargs)
`,
    },
    `true    a.py#typed option retries: int
     false   a.py#typed parameter delay
     true    a.py#holder parameter options.retries
     unknown a.py#holder parameter retries
     false   a.py#holder option delay
     true    a.py#reads default timeout = 30
     false   a.py#reads default timeout = 10
     unknown a.py#reads option delay
     unknown a.py#ping option delay
     true    a.py#Child option debug: bool = False
     unknown a.py#Child option name
     false   a.py#Child parameter verbose`,
  ));

test("Python classes inherit from built-in ones, and implement protocols by their shape", () =>
  expectClaims(
    {
      "ports.py": `from abc import ABC, abstractmethod
from typing import Protocol
class Closer(Protocol):
    def close(self) -> None: ...
class Store(ABC):
    @abstractmethod
    def save(self): ...
`,
      "a.py": `from enum import IntEnum, StrEnum
from ports import Store
from typing import Dict
from vendor import Model
class Code(IntEnum):
    OK = 200
for code in Code:
    setattr(Code, code.name.lower(), int(code))
class Colour(StrEnum):
    RED = "red"
class Failure(IOError): pass
class Timeout(Failure): pass
class Typed(Dict[str, T]): pass
class Table(dict):
    def lookup(self, key): pass
codes = Table()
class File(Store):
    def save(self): pass
    def close(self) -> None: pass
class Duck:
    def save(self): pass
    def close(self, force): pass
class Remote(Model): pass
class Meta(type):
    def __new__(mcs, name, bases, body): body.setdefault("abstract", False)
class Node(metaclass=Meta):
    abstract = True
class Leaf(Node): pass
`,
    },
    `false   a.py#Code member CREATED
     unknown a.py#Code member ok
     true    a.py#Code.OK value 200
     true    a.py#Code extends enum.Enum
     true    a.py#Code extends ReprEnum
     false   a.py#Code extends StrEnum
     false   a.py#Colour member BLUE
     true    a.py#Timeout extends OSError
     false   a.py#Timeout extends Exception directly
     false   a.py#Timeout extends ValueError
     true    a.py#Timeout member errno
     true    a.py#Table member items
     unknown a.py#Typed extends Generic
     false   a.py#Table member has_key
     true    a.py#codes.lookup parameter key
     unknown a.py#codes member ok
     true    a.py#File implements Store
     true    a.py#File implements Closer
     false   a.py#Table implements Closer
     false   a.py#File member __enter__
     unknown a.py#Duck implements Closer
     unknown a.py#Duck implements Store
     unknown a.py#Remote extends Store
     true    ports.py#Store is abstract
     false   a.py#File is abstract
     true    ports.py#Closer is interface
     unknown a.py#Leaf.abstract value False`,
  ));

test("kinds, decorators and imports are read from a Python declaration", () =>
  expectClaims(
    {
      "a.py": `from __future__ import annotations
import os.path, warnings
from functools import lru_cache as cached
from .models import User
LIMIT = 1
@cached(maxsize=8)
def slow(n): yield n
quick = slow
async def later(): pass
def old(): warnings.warn("gone", DeprecationWarning)
class A:
    @property
    def size(self): return 1
    @staticmethod
    def make(first): pass
    @classmethod
    def load(cls): pass
    def _work(self): pass
def __getattr__(name):
    if name == "legacy":
        return old
    raise AttributeError(name)
`,
    },
    `true    a.py#slow contains @cached
     true    a.py#slow decorator @functools.lru_cache(maxsize=8)
     false   a.py#later decorator @cached
     true    a.py#slow is generator
     false   a.py#slow async
     true    a.py#later async
     true    a.py#quick parameter n
     true    a.py#old is deprecated
     false   a.py#later is deprecated
     true    a.py#LIMIT is constant
     false   a.py#LIMIT is function
     true    a.py#A.size is readonly
     false   a.py#A.size is method
     false   a.py#A._work is property
     true    a.py#A._work is private
     true    a.py#A.make is static
     false   a.py#A.load is static
     true    a.py#A.make signature make(first)
     unknown a.py#legacy exists
     false   a.py#modern exists
     true    a.py imports os
     true    a.py imports User from .models
     true    a.py imports annotations from __future__
     false   a.py imports json`,
  ));

test("code that sets only names that are written out leaves a Python class closed", () =>
  expectClaims(
    {
      "a.py": `from vendor import enrol
REGISTRY = {}
def register(name, made): REGISTRY[name] = made
def fill(body):
    for key in KEYS: body[key] = 1
class Fixed(type):
    def __new__(mcs, name, bases, body):
        body["table"] = name
        made = super().__new__(mcs, name, bases, body)
        made.options = body.get("Meta")
        register(name, made)
        return made
class Filling(type):
    def __new__(mcs, name, bases, body):
        fill(body)
        return super().__new__(mcs, name, bases, body)
class Rebasing(type):
    def __new__(mcs, name, bases, body): return super().__new__(mcs, name, (*bases, dict), body)
class Handing(type):
    def __init__(cls, *rest): enrol(cls)
class A(metaclass=Fixed): pass
class B(metaclass=Filling): pass
class C(metaclass=Rebasing): pass
class D(metaclass=Handing): pass
class Looped:
    def __init_subclass__(cls):
        for method in (cls.start, cls.stop): setattr(cls, method.__name__, wrap(method))
        for word in ("get", "put"): setattr(cls, word, None)
class Computed:
    def __init__(self, keys):
        for key in keys: setattr(self, key, None)
class Config:
    def load(self, text, module):
        exec(text, module.__dict__)
class Script:
    def load(self, text):
        exec(text, self.__dict__)
class Live:
    def start(self, refresh=False): pass
if __name__ == "__main__":
    from vendor import Live
`,
    },
    `false   a.py#A member validate
     unknown a.py#A member table
     unknown a.py#A member options
     unknown a.py#B member validate
     unknown a.py#C member items
     unknown a.py#D member validate
     false   a.py#Looped member post
     unknown a.py#Looped member put
     unknown a.py#Computed member post
     false   a.py#Config member from_json
     unknown a.py#Script member from_json
     true    a.py#Live.start default refresh = False`,
  ));

test("a Python class that a call makes from literal names has those members", () =>
  expectClaims(
    {
      "a.py": `from collections import namedtuple
from enum import Enum
from typing import NamedTuple, TypedDict
Point = namedtuple("Point", "x, y", defaults=[0])
Row = NamedTuple("Row", [("id", int)])
Options = TypedDict("Options", {"retries": int}, total=False)
Colour = Enum("Colour", {"RED": 1})
Open = namedtuple("Open", ["a", *MORE])
`,
    },
    `true    a.py#Point member x
     true    a.py#Point member _replace
     false   a.py#Point member z
     true    a.py#Point default y = 0
     true    a.py#Point extends tuple
     true    a.py#Row parameter id: int
     false   a.py#Row member id: str
     true    a.py#Options member retries?: int
     false   a.py#Options member timeout
     true    a.py#Colour is enum
     true    a.py#Colour.RED value 1
     false   a.py#Colour member BLUE
     unknown a.py#Open member b`,
  ));

test("a Python default that is one function or class is no other", () =>
  expectClaims(
    {
      "a.py": `def full(): ...
def half(): ...
def lazy_half(): ...
def do_nothing(): ...
def get(): ...
whole = full
class Never: ...
class After: ...
never = Never()
other = Never()
def run(jitter=full, digest=lazy_half, hook=do_nothing, stop=never, method="get", poll=0.05, third=0.333): ...
LARGE = 2 ** 64 - 1
`,
    },
    `true    a.py#run default jitter = whole
     false   a.py#run default jitter = half
     false   a.py#run default jitter = None
     unknown a.py#run default jitter = True
     unknown a.py#run default jitter = elsewhere
     unknown a.py#run default digest = half
     unknown a.py#run default hook = None
     true    a.py#run default stop = Never()
     false   a.py#run default stop = After(3)
     unknown a.py#run default stop = other
     true    a.py#run default method = get
     false   a.py#run default method = half
     false   a.py#run default poll = 0.1
     unknown a.py#run default third = 0.3
     true    a.py#LARGE value 18446744073709551615
     false   a.py#LARGE value 2 ** 63 - 1
     unknown a.py#LARGE value 1.8446744073709552e19`,
  ));

test("a Python class or module is open only to the names that its code can add", () =>
  expectClaims(
    {
      "a.py": `import functools, typing
if typing.TYPE_CHECKING:
    Lock = Hint = int
else:
    Lock = str
class Job:
    __next = 1
    def do(self, f): functools.update_wrapper(self.func, f)
LIMIT = 1
class Span:
    LIMIT = 2
Span.min = LIMIT
class Wrapper:
    def __init__(self, f): functools.update_wrapper(self, f)
@unknown
class Made: ...
`,
      "closed.py": `def __getattr__(name):
    global PATH
    if name == "PATH":
        value = 1
    else:
        raise AttributeError(name)
    return value
def __dir__(): return list(globals())
`,
      "open.py": `def __getattr__(name):
    if name == "PATH":
        return 1
    elif name.isupper():
        return 2
    else:
        raise AttributeError(name)
`,
    },
    `true    a.py exports Lock
     unknown a.py exports Hint
     false   a.py#Job member months
     false   a.py#Job member __html__
     unknown a.py#Job member __hash__
     unknown a.py#Job member _Job__next
     true    a.py#Span.min value 1
     unknown a.py#Wrapper member months
     unknown a.py#Wrapper member __wrapped__
     unknown a.py#Made member __html__
     unknown closed.py member PATH
     false   closed.py member ZONE
     unknown open.py member ZONE`,
  ));

test("Python types that are described in words, and calls through one of two modules", () =>
  expectClaims(
    {
      "a.py": `import json, pickle
from typing import Callable, Iterator
from . import compat
def each() -> Iterator[Callable]: ...
def pages() -> Iterator[list[str]]: ...
def serve(sockets: list[int] | None = None): ...
def load(text): return pickle.loads(text)
def relay(text): return compat.loads(text)
def use(codec, text): return codec.loads(text)
`,
    },
    `false   a.py#each returns a list of callables
     unknown a.py#pages returns a list
     true    a.py#serve parameters an optional list of sockets
     false   a.py#load calls json.loads
     unknown a.py#relay calls json.loads
     unknown a.py#use calls json.loads`,
  ));
