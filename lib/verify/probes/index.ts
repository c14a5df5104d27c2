import type { Verb } from "../../claims/claim.js";
import { assigns } from "./assigns.js";
import { calls } from "./calls.js";
import { contains } from "./contains.js";
import { decorator } from "./decorator.js";
import { defaultValue } from "./default.js";
import { dependsOn } from "./depends-on.js";
import { exists } from "./exists.js";
import { exportsName } from "./exports.js";
import { implementsType, inherits } from "./heritage.js";
import { imports } from "./imports.js";
import { matches } from "./matches.js";
import { has, member } from "./member.js";
import { mentions } from "./mentions.js";
import { onlyMembers } from "./only-members.js";
import { option, parameter } from "./parameter.js";
import { parameters } from "./parameters.js";
import type { Probe } from "./probe.js";
import { quotes } from "./quotes.js";
import { returns } from "./returns.js";
import { signature } from "./signature.js";
import { keywordOnly, mandatory, optional } from "./slot-flags.js";
import { testEnds } from "./test-outcome.js";
import { throws } from "./throws.js";
import { is, isAsync, type } from "./traits.js";
import { typechecks } from "./typechecks.js";
import { value } from "./value.js";
import { version } from "./version.js";

export const PROBES: Record<Verb, Probe> = {
  exists,
  contains,
  exports: exportsName,
  parameter,
  member,
  returns,
  calls,
  matches,
  value,
  version,
  typechecks,
  "test-passes": testEnds("passed"),
  "test-fails": testEnds("failed"),
  mentions,
  quotes,
  has,
  option,
  parameters,
  default: defaultValue,
  optional,
  required: mandatory,
  "keyword-only": keywordOnly,
  type,
  signature,
  is,
  async: isAsync,
  extends: inherits,
  implements: implementsType,
  decorator,
  imports,
  "depends-on": dependsOn,
  throws,
  assigns,
  "only-members": onlyMembers,
};
