import { CALLING } from "./calling.js";
import { KINDS } from "./kinds.js";
import { LISTING } from "./listing.js";
import { PRESENCE } from "./presence.js";
import { RELATIONS } from "./relations.js";
import { RETURNING } from "./returning.js";
import type { Rule } from "./rule.js";
import { TEXT } from "./text.js";
import { VALUES } from "./values.js";

/** Where several fit a sentence, the earlier is tried first. */
export const RULES: Rule[] = [LISTING, RELATIONS, TEXT, CALLING, RETURNING, VALUES, KINDS, PRESENCE].flat();
