/**
 * Describes the module named by its argument, as JSON. It imports only a compiled module of the standard library, or
 * one of those named by the later arguments. It reports no variable's value, since `os.environ` holds secrets.
 */
export const INSPECTION_SCRIPT = `
import importlib, importlib.util, inspect, json, os, sys, types

name = sys.argv[1]
spec = importlib.util.find_spec(name) if name.isidentifier() else None
library = os.path.dirname(os.__file__)
compiled = name in sys.builtin_module_names or spec and os.path.dirname(spec.origin or "").endswith("lib-dynload")
top = name.partition(".")[0]
if top not in getattr(sys, "stdlib_module_names", [top]) or not (compiled or name in sys.argv[2:]):
    sys.exit(name + " is not among the modules that may be inspected")
module = importlib.import_module(name)
classes, indexes = [], {}
UNBOUND = (types.FunctionType, type(str.join))
FORWARDERS = ("super", "method", "GenericAlias", "UnionType", "ProxyType", "CallableProxyType", "weakproxy")

def signature(value):
    # Without a text of its own, a class would be given the signature of a base.
    if isinstance(value, type) and not value.__text_signature__:
        return None
    try:
        found = inspect.signature(value).parameters.values()
    except Exception:
        return None
    plain = (type(None), bool, int, float, str, bytes)
    return [{"name": each.name, "kind": each.kind.name, "optional": each.default is not each.empty,
             "default": repr(each.default) if type(each.default) in plain else None} for each in found]

def member(owner, key, raw):
    if inspect.isdatadescriptor(raw):
        return {"kind": "property"}
    if not inspect.isroutine(raw):
        return {"kind": "value"}
    parameters = None if key.startswith("__") else signature(getattr(owner, key, None))
    return {"kind": "method", "parameters": parameters, "receiver": isinstance(raw, UNBOUND)}

def index(owner):
    if id(owner) not in indexes:
        indexes[id(owner)] = len(classes)
        entry = {"name": owner.__name__, "abstract": type(owner) is not type}
        classes.append(entry)
        hooks = any(key in vars(each) for each in owner.__mro__[:-1] for key in ("__getattr__", "__setattr__"))
        error = issubclass(owner, BaseException) and owner.__module__ == "builtins"
        stream = owner.__module__ == "_io"
        entry["open"] = not (error or stream) and bool(hooks or owner.__dictoffset__ or owner.__name__ in FORWARDERS
                                                       or type(owner) is not type)
        entry["members"] = {key: member(owner, key, raw) for key, raw in list(vars(owner).items())}
        entry["bases"] = [index(each) for each in owner.__bases__]
        entry["lineage"] = [index(each) for each in owner.__mro__]
    return indexes[id(owner)]

def symbol(value):
    if isinstance(value, type):
        origin = None if value.__module__ == name else "%s.%s" % (value.__module__, value.__qualname__)
        return {"kind": "class", "parameters": signature(value), "class": index(value), "origin": origin}
    if inspect.isroutine(value):
        return {"kind": "function", "parameters": signature(value)}
    return {"kind": "value", "class": None if value is None else index(type(value))}

# A module's __getattr__ may load a listed name only when it is asked for.
lazy = {key: getattr(module, key) for key in getattr(module, "__all__", []) if hasattr(module, key)}
symbols = {key: symbol(value) for key, value in {**vars(module), **lazy}.items()}
print(json.dumps({"library": library, "interpreter": "Python %d.%d.%d on %s" % (*sys.version_info[:3], sys.platform),
                  "builtIn": sys.builtin_module_names, "listed": getattr(module, "__all__", None),
                  "symbols": symbols, "classes": classes}))
`;
