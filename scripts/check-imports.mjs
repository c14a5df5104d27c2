// Checks that imports run one way: a folder of lib/ imports only from the folders before it.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { globSync } from "tinyglobby";

const order =
  "input system contract config claims models checks cases datasets adapters workloads store engine brain diagnose results report aws verify api cli stack".split(
    " ",
  );

/** Imports that the order would allow and the design does not: [importing folders, specifier, why]. */
const forbidden = [
  [/^brain$/, /^lib\/(checks|cases|workloads|store|engine)\//, "the reference brain must not know the cases"],
  [/^verify$/, /^lib\/(?!input|system|config|claims|verify)/, "the verifier stands alone"],
  [
    /^(checks|workloads|engine)$/,
    /^(@aws-sdk\/|libsql$|lib\/store\/(local|aws)\/)/,
    "only entry points choose a store",
  ],
  [/^(?!stack$)/, /^(aws-cdk-lib|constructs|cdk-nag)(\/|$)/, "only lib/stack may load the CDK"],
];

const problems = [];
for (const file of globSync("lib/*/**/*.ts")) {
  const folder = file.split("/")[1];
  if (!order.includes(folder)) problems.push(`${file}: lib/${folder} has no place in the order`);
  for (const [, specifier] of readFileSync(file, "utf8").matchAll(/(?:\bfrom |\bimport\(?\s*)"([^"\n]+)"/g)) {
    const imported = specifier.startsWith(".") ? posix.join(posix.dirname(file), specifier) : specifier;
    const rank = order.indexOf(/^lib\/([^/]+)\//.exec(imported)?.[1]);
    if (specifier.startsWith(".") && (rank < 0 || rank > order.indexOf(folder))) {
      problems.push(`${file}: imports ${imported}, which does not come before lib/${folder}`);
    }
    for (const [from, to, why] of forbidden) {
      if (from.test(folder) && to.test(imported)) problems.push(`${file}: imports ${imported}; ${why}`);
    }
  }
}

console.log(problems.join("\n") || "Imports run one way.");
process.exitCode = problems.length ? 1 : 0;
