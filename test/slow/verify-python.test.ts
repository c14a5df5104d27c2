import { execFileSync } from "node:child_process";
import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { scratch } from "../support/scratch.js";
import { expectClaims, verdictOn } from "../verify/claims-table.js";

const script = "import os, sys; print(os.path.realpath(sys.executable), '%d.%d.%d' % sys.version_info[:3], sep='\\n')";
const [program, version] = execFileSync("python3", ["-c", script], { encoding: "utf8" }).trim().split("\n");
const SITE = `.venv/lib/python${version.replace(/\.\d+$/, "")}/site-packages`;

const project = (files, home = dirname(program)) =>
  scratch({
    ".venv/pyvenv.cfg": `home = ${home}\nversion = ${version}\n`,
    [`${SITE}/README`]: "",
    "a.py": "",
    ...files,
  });

beforeEach(() => {
  for (const name of ["PATH", "VIRTUAL_ENV", "CONDA_PREFIX"]) vi.stubEnv(name, "");
  return vi.unstubAllEnvs;
});

test("the interpreter tells the names, members and signatures of its compiled modules", () =>
  expectClaims(
    project({
      "a.py": "from collections import deque\nclass Queue(deque): pass\nclass Table(dict): pass\n",
      "pkg/__init__.py": "from math import isclose\n",
    }),
    `true    time.monotonic exists
     false   time exports now
     true    math.isclose default rel_tol = 1e-09
     false   math.isclose default abs_tol = 1
     false   math.isclose parameter tolerance
     unknown math.sqrt parameter number
     unknown math.sqrt returns float
     true    itertools.chain member from_iterable
     false   itertools exports flatten
     unknown itertools.chain is function
     true    sys exports argv
     true    sys.version_info member major
     unknown sys exports ps1
     unknown sys.modules member os
     true    os.getcwd is function
     true    os exports getcwd
     false   os exports cwd
     true    os.environ member get
     unknown os.environ member HOME
     true    collections.deque member appendleft
     false   collections.deque member push
     false   collections.deque extends list
     true    collections.defaultdict extends dict
     true    socket exports AF_INET
     true    socket.socket member recv
     false   socket.socket member receive
     true    re.IGNORECASE exists
     true    str.removeprefix parameter prefix
     true    str.split default maxsplit = -1
     false   str.split parameter limit
     false   dict member has_key
     true    dict member __getitem__
     true    KeyError extends LookupError
     unknown IOError extends OSError
     unknown builtins exports exit
     unknown io.FileIO member name
     unknown readline exports parse_and_bind
     true    a.py#Queue member popleft
     false   a.py#Queue member push
     true    a.py#Table.get parameter default
     true    pkg/__init__.py#isclose parameter rel_tol`,
  ));

test("the interpreter settles the names of standard modules whose source leaves them open", () =>
  expectClaims(
    project({}),
    `false   heapq exports heappeek
     true    heapq.heappush parameter item
     false   inspect member isasyncfunction
     true    http.client member NOT_FOUND
     false   io member Stream
     true    multiprocessing exports Pool
     false   multiprocessing exports current_thread
     true    multiprocessing.Process parameter daemon
     unknown multiprocessing.Queue is class
     true    concurrent.futures.ThreadPoolExecutor parameter initializer
     false   concurrent.futures.ProcessPoolExecutor parameter thread_name_prefix
     true    random.randint parameter a
     false   time.sleep async
     true    threading.ExceptHookArgs is class
     unknown lzma.LZMAFile member _abc_impl
     true    sqlite3.IntegrityError extends sqlite3.DatabaseError
     false   sqlite3.IntegrityError extends OperationalError
     unknown io.BytesIO extends io.IOBase
     false   http.HTTPStatus member MISSING
     true    subprocess member CREATE_NEW_CONSOLE`,
  ));

test("a compiled base class has the members and the bases that the interpreter tells", () =>
  expectClaims(
    project({
      "a.py": "import io\nclass Body(io.IOBase): pass\nclass Binary(io.BufferedReader): pass\nclass Plain: pass\n",
    }),
    `true    a.py#Body member readline
     false   a.py#Body member json
     unknown a.py#Body member name
     true    a.py#Binary extends io.BufferedReader
     false   a.py#Binary extends io.TextIOWrapper
     false   a.py#Binary extends dict
     unknown a.py#Binary extends io.BufferedIOBase
     false   a.py#Plain extends Mapping
     unknown a.py#Binary extends Iterator`,
  ));

test("a name of another platform is refuted only for the platform that was asked", async () => {
  const root = project({});
  for (const line of ["os.startfile exists", "sys exports getwindowsversion", "socket.socket member ioctl"]) {
    const { status, evidence } = await verdictOn(root, line);
    expect([status, evidence]).toEqual(["REFUTED", expect.stringContaining(`${version} on ${process.platform}`)]);
  }
});

test("without an environment the Python on PATH is asked", async () => {
  const bin = scratch({});
  symlinkSync(program, join(bin, "python3"));
  vi.stubEnv("PATH", bin);
  await expectClaims({ "a.py": "" }, "true time exports monotonic\nfalse time exports now");
});

test("no code of the project or of its packages runs", async () => {
  const mark = join(scratch({}), "ran");
  const code = `open(${JSON.stringify(mark)}, "w")\n`;
  const names = ["inspect.py", "json.py", "sitecustomize.py", "struct.py", `${SITE}/sitecustomize.py`];
  const root = project({ ...Object.fromEntries(names.map((name) => [name, code])), [`${SITE}/fast.so`]: "" });
  vi.stubEnv("PYTHONPATH", root);
  await expectClaims(root, "true cmath exports phase\nfalse struct exports pack\nunknown fast exports run");
  expect(existsSync(mark)).toBe(false);
});

test("an interpreter inside the project is not started, and the verdict says that there is none", async () => {
  const root = project({ "bin/README": "", [`${dirname(SITE).slice(".venv/".length)}/os.py`]: "" }, "../bin");
  writeFileSync(join(root, "bin/python3"), '#!/bin/sh\n: > "$0.ran"\n', { mode: 0o755 });
  expect(await verdictOn(root, "time.monotonic exists")).toMatchObject({
    status: "INCONCLUSIVE",
    evidence: expect.stringContaining("no Python interpreter outside the project"),
  });
  expect(existsSync(join(root, "bin/python3.ran"))).toBe(false);
});
