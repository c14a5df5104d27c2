import { join } from "node:path";
import minVersion from "semver/ranges/min-version.js";
import { UsageError } from "../../input/errors.js";
import { type Answer, allOf, instead, no, strongest, type Truth, Unknowable, unsure } from "../answer.js";
import type { Requirement } from "../dependencies/ecosystem.js";
import { ecosystemOf, isManifest } from "../dependencies/index.js";
import { isInRange, toRange } from "../dependencies/version-range.js";
import { cite, type Source } from "../project/source.js";
import { sourceAt } from "../target.js";
import type { Inquiry, Probe } from "./probe.js";

interface Claimed {
  name: string;
  range: string;
  group: string | undefined;
  /** The names that `*` does not stand for. */
  except?: string[];
}

function parseRequirement(text: string): Claimed {
  if (text.startsWith("* except "))
    return { name: "*", range: "", group: "runtime", except: text.split(/,? +/).slice(2) };
  const [, name, range = "", group] =
    /^(\*|@?[\w./-]+)[\s@]*(.*?)\s*(?:\((runtime|dev|optional|peer|indirect|direct|any)\))?$/.exec(text) ?? [];
  if (name && (!range || toRange(range) || /^[a-z]+:\S*$/.test(range))) return { name, range, group };
  throw new UsageError('"depends-on" takes a name, then a range and a group if you wish: zod ^4.1.0 (dev)');
}

function manifestsOf({ view, place }: Inquiry): Source[] {
  if (place.kind === "package" && place.package.manifest) return [place.package.manifest];
  if (place.kind !== "folder") return [sourceAt(view, place)];
  return view
    .list(place.path)
    .filter(isManifest)
    .flatMap((name) => view.own(join(place.path, name)) ?? []);
}

/** The same range; or a plain version such as `4` or `4.1.x` in which the declared range starts. */
function sameRange(declared: string, claimed: string): Truth {
  const [actual, said] = [toRange(declared), toRange(claimed)];
  if (declared.replace(/\s/g, "") === claimed.replace(/\s/g, "") || (actual && actual === said)) return true;
  if (claimed.endsWith(":")) return declared.startsWith(claimed);
  const lowest = actual && minVersion(actual)?.version;
  if (!lowest || !said) return undefined;
  if (/^v?\d[\w.*+-]*$/.test(claimed))
    return (
      isInRange(lowest, claimed) ||
      (isInRange(minVersion(said)?.version ?? "", declared) && !/^v/.test(declared) ? undefined : false)
    );
  if (/^v\d/.test(declared)) return isInRange(lowest, claimed);
  return minVersion(said)?.version === lowest ? undefined : false;
}

function judge({ range, group, evidence }: Requirement, claimed: Claimed): Answer {
  const asDirect = claimed.group === "direct" && group !== "indirect";
  // Asked without a group, a package that only development or another package needs may or may not count.
  const inGroup =
    claimed.group === undefined
      ? group === "runtime" || group === "peer" || (group === "indirect" && claimed.range !== "") || undefined
      : asDirect || ["any", group].includes(claimed.group);
  const holds = allOf([!claimed.range || sameRange(range, claimed.range), inGroup]);
  return {
    holds,
    evidence: `${evidence}; declared as ${group}${inGroup === undefined ? `; claim "${claimed.name} (${group})"` : ""}`,
  };
}

export const dependsOn: Probe = {
  says: ["declares the dependency", "does not declare the dependency"],
  expects: "a package's name",
  normalise: (text) => JSON.stringify(parseRequirement(text)),
  async run(inquiry) {
    const claimed = parseRequirement(inquiry.argument);
    const answers: Answer[] = [];
    const manifests = manifestsOf(inquiry);
    for (const manifest of manifests) {
      const ecosystem = await ecosystemOf(manifest);
      if (!ecosystem)
        throw new Unknowable(
          `${manifest.name} is no manifest; name package.json, pyproject.toml or go.mod, or their folder`,
        );
      const { list, complete } = ecosystem.requirements(inquiry.view, manifest);
      // Python does not tell `Foo_bar` from `foo-bar`, and a Go module goes by the end of its path.
      const key = (name: string): string =>
        manifest.name.endsWith(".json") ? name : name.toLowerCase().replace(/[_.]/g, "-");
      const isCalled = ({ name }: Requirement, said: string): boolean =>
        key(name) === key(said) ||
        (manifest.name.endsWith("go.mod") &&
          [key(name), key(name).replace(/[/-]v\d+$/, "")].some((path) => `/${path}`.endsWith(`/${key(said)}`)));
      const letters = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, "");
      const isNearly = ({ name, group }: Requirement): boolean =>
        claimed.name === "*"
          ? group === "indirect"
          : letters(name) === letters(claimed.name) ||
            (manifest.name.endsWith("go.mod") &&
              !claimed.name.includes(".") &&
              letters(name).includes(letters(claimed.name)));
      const named =
        claimed.name === "*"
          ? list.filter(
              (each) =>
                each.group === (claimed.group ?? "runtime") && !claimed.except?.some((said) => isCalled(each, said)),
            )
          : list.filter((each) => isCalled(each, claimed.name));
      const absent = `${cite(manifest, 0)}; no dependency "${claimed.name}"; ${instead(
        claimed.name,
        list.map(({ name }) => name),
      )}`;
      const holder = manifest.name.endsWith("go.mod")
        ? list.find(({ name }) => claimed.name.startsWith(`${name}/`) && !/\/v\d+$/.test(claimed.name))
        : undefined;
      if (holder && named.length === 0) named.push(holder);
      answers.unshift(...named.map((each) => judge(each, claimed)));
      if (named.length === 0)
        answers.push(
          complete && !list.some(isNearly)
            ? no(absent)
            : unsure(complete ? absent : `${absent}; but more are declared elsewhere`),
        );
    }
    return strongest(answers) ?? unsure(`${inquiry.place.name} has no manifest`);
  },
};
