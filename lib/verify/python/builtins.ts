/** A class that is known by its name, because it has no source or its source is all machinery. */
export interface KnownClass {
  bases: string[];
  /** Its public members. */
  members: string[];
  /** Those that only some versions or systems have. */
  sometimes: string[];
}

const words = (text: string): string[] => text.split(/\s+/).filter(Boolean);

const TEXT = `capitalize center count endswith expandtabs find index isalnum isalpha isascii isdigit islower isspace
  istitle isupper join ljust lower lstrip maketrans partition removeprefix removesuffix replace rfind rindex rjust
  rpartition rsplit rstrip split splitlines startswith strip swapcase title translate upper zfill`;
const FROZEN_SET = "copy difference intersection isdisjoint issubset issuperset symmetric_difference union";
const NUMBER = "as_integer_ratio conjugate imag real";
const CODEC_ERROR = "encoding object start end reason";

/** A `?` marks a member that is not always there. */
const MEMBERS: Record<string, string> = {
  object: "",
  dict: "clear copy fromkeys get items keys pop popitem setdefault update values",
  list: "append clear copy count extend index insert pop remove reverse sort",
  tuple: "count index",
  frozenset: FROZEN_SET,
  set: `${FROZEN_SET} add clear difference_update discard intersection_update pop remove symmetric_difference_update update`,
  str: `${TEXT} casefold encode format format_map isdecimal isidentifier isnumeric isprintable`,
  bytes: `${TEXT} decode fromhex hex`,
  int: `${NUMBER} bit_length denominator from_bytes numerator to_bytes bit_count? is_integer?`,
  float: `${NUMBER} fromhex hex is_integer from_number?`,
  BaseException: "args with_traceback add_note?",
  AttributeError: "name? obj?",
  ImportError: "msg name path name_from?",
  NameError: "name?",
  OSError: "errno strerror filename filename2 characters_written? winerror?",
  StopIteration: "value",
  SyntaxError: "msg filename lineno offset text print_file_and_line end_lineno? end_offset?",
  SystemExit: "code",
  UnicodeDecodeError: CODEC_ERROR,
  UnicodeEncodeError: CODEC_ERROR,
  "abc.ABC": "register?",
  "typing.Generic": "",
  "typing.Protocol": "",
  "typing.TypedDict": "",
  "typing.NamedTuple": "_asdict _field_defaults _fields _make _replace",
  "enum.Enum": "name value",
};

const SUBCLASSES: Record<string, string> = {
  BaseException: "Exception GeneratorExit KeyboardInterrupt SystemExit",
  Exception: `ArithmeticError AssertionError AttributeError BufferError EOFError ImportError LookupError MemoryError
    NameError OSError ReferenceError RuntimeError StopAsyncIteration StopIteration SyntaxError SystemError TypeError
    ValueError Warning`,
  ArithmeticError: "FloatingPointError OverflowError ZeroDivisionError",
  ConnectionError: "BrokenPipeError ConnectionAbortedError ConnectionRefusedError ConnectionResetError",
  ImportError: "ModuleNotFoundError",
  LookupError: "IndexError KeyError",
  NameError: "UnboundLocalError",
  OSError: `BlockingIOError ChildProcessError ConnectionError FileExistsError FileNotFoundError InterruptedError
    IsADirectoryError NotADirectoryError PermissionError ProcessLookupError TimeoutError`,
  RuntimeError: "NotImplementedError RecursionError",
  SyntaxError: "IndentationError",
  UnicodeError: "UnicodeDecodeError UnicodeEncodeError",
  ValueError: "UnicodeError",
  Warning: `BytesWarning DeprecationWarning FutureWarning ImportWarning PendingDeprecationWarning ResourceWarning
    RuntimeWarning SyntaxWarning UnicodeWarning UserWarning`,
  dict: "typing.TypedDict",
  tuple: "typing.NamedTuple",
  int: "bool enum.IntEnum enum.IntFlag",
  str: "enum.StrEnum",
  "typing.Generic": "typing.Protocol",
  "enum.Enum": "enum.Flag enum.ReprEnum",
  "enum.ReprEnum": "enum.IntEnum enum.IntFlag enum.StrEnum",
  "enum.Flag": "enum.IntFlag",
};

export const KNOWN_CLASSES = new Map(
  [...Object.keys(MEMBERS), ...Object.values(SUBCLASSES).flatMap(words)].map((name): [string, KnownClass] => {
    const all = words(MEMBERS[name] ?? "");
    const bases = Object.entries(SUBCLASSES).flatMap(([base, below]) => (words(below).includes(name) ? [base] : []));
    const sometimes = all.filter((each) => each.endsWith("?")).map((each) => each.slice(0, -1));
    return [name, { bases, members: all.filter((each) => !each.endsWith("?")), sometimes }];
  }),
);

const OTHER_BUILTINS = new Set(
  words(`abs all any ascii bin breakpoint bytearray callable chr classmethod compile complex delattr dir divmod enumerate
    eval exec filter format getattr globals hasattr hash hex id input isinstance issubclass iter len locals map max
    memoryview min next oct open ord pow print property range repr reversed round setattr slice sorted staticmethod sum
    super type vars zip EnvironmentError IOError NotImplemented TabError UnicodeTranslateError`),
);

export const isBuiltin = (name: string): boolean =>
  OTHER_BUILTINS.has(name) || (KNOWN_CLASSES.has(name) && !name.includes("."));

/** Modules that every interpreter has, often compiled into the program itself. */
export const BUILT_IN_MODULES = words(
  "array atexit binascii builtins cmath errno faulthandler gc itertools marshal math select sys time unicodedata",
);

/** Modules without source that an interpreter may have, depending on its system, version and build. */
export const OPTIONAL_MODULES = words(
  "audioop fcntl grp mmap msvcrt nis nt ossaudiodev posix pwd pyexpat readline resource spwd syslog termios winreg winsound zlib",
);

/** Special members that any class or instance may have without declaring them, in some version of Python. */
export const ALWAYS_PROVIDED = new RegExp(
  `^__(${words(`abstractmethods annotate(_func)? annotations(_cache)? bases? basicsize class class_getitem classcell delattr
    dict dictoffset dir doc eq firstlineno flags format ge getattribute getstate gt hash init init_subclass instancecheck
    itemsize le lt module mro name ne new orig_bases orig_class parameters prepare qualname reduce(_ex)? repr setattr
    sizeof slotnames slots static_attributes str subclasscheck subclasses subclasshook text_signature type_params weakref
    weakrefoffset`).join("|")})__$|^_(abc_impl|is_(runtime_)?protocol)$`,
);

/** Special methods that `object` lacks, and that nothing but a declaration gives to an ordinary class. */
export const DECLARED_ONLY =
  /^__(a?enter|a?exit|a?iter|a?next|await|call|len|bool|contains|(get|set|del)item|reversed|[ir]?(add|sub|mul|or|and)|int|float|bytes|fspath|post_init|del|get|set)__$/;
