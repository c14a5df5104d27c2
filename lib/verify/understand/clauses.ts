import { type Check, type Context, joined, lenient, type Reading } from "./check.js";
import { readMeans } from "./means.js";
import { isRemark } from "./remarks.js";
import { inflected } from "./rewording.js";
import { readStatement } from "./statement.js";
import { isOwnPlace, namesTarget, readSubject, type Subject, targetOf } from "./subject.js";
import { subjectFirst } from "./word-order.js";
import { HEDGE, nameIn, reveal } from "./words.js";

/** What a further condition cannot undo: a function that "calls X when it fails" has a call to X. */
const UNCONDITIONAL =
  /^(exists|exports|member|has|option|parameter|calls|extends|implements|decorator|imports|async|optional|required|is|quotes)$/;
/** These may name another place or sense than the target's. */
const ELSEWHERE = /^(in|on|of|from|by|as|to) /;
const JOINT = /^(,|;|and|but|that|which|whose|with|while|alongside)$/;
const TAIL =
  /^(where|so|for|to|like|because|since|when|via|through|by|in|on|from|as|using|you|we|I|of|containing|holding|wrapped|saying|indicating|before|after|\(.*\))$/;
/** After these, what follows is a statement of its own, and leaves the first as it is. */
const APART = /^(,|;|and|but|so|because|since|like|you|we|I|for \w+ing)( |$)/;
/** What has no X at all has no "X for middleware" either. */
const NARROWS = /^(for|to|when|that|which) (?!.*(,|;| and | but ))/;
/** What follows these comments on the statement before, which holds however unsure the comment is. */
const COMMENT =
  /^(, )?(so|because|hence|saying|indicating|(which|that|we|you|I) (can|could|would|will|should)) |^before \w+ing/;
const PARTICIPLE = /^(naming|giving|describing|representing|controlling|mapping|specifying|keyed|used)( |$)/;
const ELIDED_IS =
  /^(decorated|defined|declared|marked|exported|typed|annotated|an?|async|static|optional|required|private|protected|deprecated|not|readonly|abstract|classmethod|staticmethod|union|variadic|exposed|wrapped|built|composed|initiali[sz]ed|[A-Z][a-z]+[A-Z]\w*)$/;
/** A sentence may be cut in many ways. These are enough for any that a person writes. */
const MOST = 6;

const isWhole = ({ unread }: Reading): boolean => unread.length === 0;
const deniesPresence = ({ verb, negated, doubtsOnly }: Check): boolean =>
  negated && !doubtsOnly && /^(member|has|option|parameter|exports|calls|imports)$/.test(verb);
/** In "takes only a key and the bytes" and "defaulting to 1 and 3", what follows the cut is more of the same list. */
const isUnfinished = ({ verb, argument }: Check, rest: string): boolean =>
  verb === "parameters"
    ? !argument.endsWith("...") && /^(and|,) (an?|the) /.test(rest)
    : /^(default|assigns)$/.test(verb) && /^(and|,) (then |["'\d])/.test(rest);
const lowered = (text: string): string => text.replace(/^[A-Z](?=[a-z]*( |$))/, (letter) => letter.toLowerCase());

/** "Are both static methods" as it is said of each. */
const ofOne = (predicate: string): string =>
  predicate
    .replace(/^is (?:both|all) /, "is ")
    .replace(/^is ((?:[a-z]+ )?(?:method|getter|function|field|constant|boolean|string|number))s\b/, "is a $1");

/** The thing that a reading has just named, which "that", "which" and "with" then speak of. */
function lastNamed({ checks }: Reading): Subject | undefined {
  const last = checks.findLast(({ verb }) => /^(member|has|option|parameter|exports)$/.test(verb));
  const name = last && /^(?:own |any |default )?([\w$#.]+)/.exec(last.argument)?.[1];
  return last && name && !last.negated ? { owner: last.target, name } : undefined;
}

/** Whether a thing is there is for the first part to show. What follows about it is not refuted by its absence. */
function restingOn(front: Reading, back: Reading): Reading {
  const name = lastNamed(front)?.name;
  const checks = back.checks.map((each) =>
    name && each.target.symbol.at(-1) === name ? { ...each, guessed: true } : each,
  );
  return { ...back, checks };
}

/** Finds the ways to take one sentence. It remembers the parts that it has read, since cuts share them. */
export class ClauseReader {
  readonly #context: Context;
  readonly #known = new Map<string, Reading[]>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Every way to take the words as a subject and what is said of it, those that cover all of them first. */
  clause(text: string, implied: Subject = { owner: this.#context.target }): Reading[] {
    const words = subjectFirst(text).split(" ");
    const readings = words.slice(0, 9).flatMap((word, at) => {
      const verb = inflected(at === 0 ? lowered(word) : word);
      const front = words.slice(0, at).join(" ");
      // A bare verb needs a plural before it; otherwise it is a noun, as in "the default export".
      const agrees = at === 0 || verb === word || /s`?$|^they$| and /.test(front);
      return verb && agrees ? this.#about(front, [verb, ...words.slice(at + 1)].join(" "), implied) : [];
    });
    const isNamedThing = /^[A-Z][a-z]+[A-Z]\w* (field|method|property|parameter|option)\b/.test(text);
    if (!readings.some(isWhole) && ELIDED_IS.test(lowered(words[0] ?? "")) && !isNamedThing)
      readings.push(
        ...this.#predicate(
          `is ${/^(union|[A-Z][a-z]+[A-Z]\w*) (of|with) /.test(text) ? "a " : ""}${lowered(text)}`,
          implied,
        ),
      );
    const isSure = (each: Reading): boolean => isWhole(each) && !each.checks[0]?.verifiesOnly;
    if (!readings.some(isSure) && !implied.name) readings.push(...readMeans(text, this.#context));
    if (!readings.some(isWhole)) readings.unshift(...this.#parts(text, implied));
    return [...readings.filter(isWhole), ...readings.filter((each) => !isWhole(each))].slice(0, MOST);
  }

  /** Statements that stand side by side, of which some may not be understood. */
  #parts(text: string, implied: Subject): Reading[] {
    const parts = text.split(/ ; | , (?=\S+ = )/);
    if (parts.length < 2 || HEDGE.test(text.replace(/ (is|to|=) false\b/gi, ""))) return [];
    const readings = parts.map((part) => this.clause(part, implied)[0] ?? { checks: [], unread: part.split(" ") });
    return readings.some(({ checks }) => checks.length) ? [joined(readings)] : [];
  }

  #about(front: string, predicate: string, implied: Subject): Reading[] {
    if (/^(it|they|)$/i.test(front)) return this.#predicate(predicate, implied);
    if (/ respectively\b/.test(predicate)) return [];
    const several = front
      .replace(/^[Bb]oth | both$/, "")
      .split(/ , (?:and )?| and /)
      .map((each) => readSubject(each, this.#context));
    const [only = []] = several;
    if (several.length === 1) return only.flatMap((subject) => this.#predicate(predicate, subject));
    const parts = several.map(([subject]) => subject && this.#predicate(ofOne(predicate), subject)[0]);
    return parts.every((part) => part !== undefined) ? [joined(parts)] : [];
  }

  #predicate(text: string, subject: Subject): Reading[] {
    const key = JSON.stringify([text, subject]);
    const readings = this.#known.get(key) ?? this.#cut(text, subject);
    this.#known.set(key, readings);
    return readings;
  }

  /** The longest first statement that leaves a rest which is understood too; else those whose rest is not. */
  #cut(text: string, subject: Subject): Reading[] {
    const partial = readStatement(text, subject, this.#context);
    if (partial.some(isWhole)) return partial.filter(isWhole);
    const words = text.split(" ");
    const remarked: Reading[] = [];
    for (let at = words.length - 1; at > 0; at--) {
      const word = words[at] ?? "";
      if (word === "of" && words[at - 1] === "one") continue;
      // In "a and b, enough for a test", the word after the comma starts a remark, and is no item of the list.
      if (words[at - 1] === ",") continue;
      if (!JOINT.test(word) && words[at - 2] === "," && /^[a-z]+$/.test(words[at - 1] ?? "")) continue;
      const goesOn = JOINT.test(word) || word === "decorated" || (/ing$/.test(word) && inflected(word) !== undefined);
      const fronts =
        goesOn || TAIL.test(word) || PARTICIPLE.test(word)
          ? readStatement(words.slice(0, at).join(" "), subject, this.#context).filter(isWhole)
          : [];
      const [front] = fronts;
      if (!front) continue;
      const rest = words.slice(at).join(" ");
      const [, place] = /^(?:on|in) (.+)$/.exec(rest) ?? [];
      const isPackage = this.#context.kind === "package" && /(module|package|library)$/.test(rest);
      if (place && (isPackage ? isOwnPlace : namesTarget)(place, this.#context)) return fronts;
      if (NARROWS.test(rest) && isRemark(rest) && front.checks.some(deniesPresence)) return fronts.map(lenient);
      const backs = goesOn
        ? this.#continuation(rest, words.slice(0, at).join(" "), front, subject).map((back) => restingOn(front, back))
        : [];
      const whole = fronts.flatMap((first) => backs.filter(isWhole).map((back) => joined([first, back])));
      if (whole.length) return whole.slice(0, MOST);
      const stands = (each: Check): boolean =>
        (APART.test(rest) && !isUnfinished(each, rest)) ||
        (!each.negated &&
          ((UNCONDITIONAL.test(each.verb) &&
            !(
              ELSEWHERE.test(rest) &&
              !(word === "to" && /^(method|function|helper)$/.test(words[at - 1] ?? "")) &&
              /^(member|has|exports|exists|is|optional|required)$/.test(each.verb)
            )) ||
            (each.verb === "type" && PARTICIPLE.test(rest)) ||
            (/^(returns|type)$/.test(each.verb) &&
              // In "a token, a slice of parts and an error", the list of results goes on.
              !(each.argument.startsWith("(") && / (and|,) /.test(rest)) &&
              /^(of|containing|holding|saying|indicating|that|which|whose) /.test(rest))));
      const limited = ({ checks }: Reading): Check[] =>
        checks.map((each) => ({ ...each, verifiesOnly: each.verifiesOnly || !stands(each) }));
      // What the claim concludes from a declaration is its own affair. Of a call, it would be a claim about behaviour.
      const isConclusion =
        /^(?:, |; )?((so|like) |for chaining$)/.test(rest) &&
        isRemark(rest) &&
        !front.checks.some(({ verb }) => /^(calls|throws|quotes|contains|mentions)$/.test(verb));
      if (isConclusion)
        remarked.push(
          ...fronts.map((each) => ({
            checks: limited(each),
            unread: [],
            remarks: [reveal(rest).replace(/^[,;] /, "")],
          })),
        );
      else if (!HEDGE.test(rest) || COMMENT.test(rest))
        partial.push(
          backs[0] && !COMMENT.test(rest) && !front.checks.some((each) => isUnfinished(each, rest))
            ? joined([front, backs[0]])
            : { checks: limited(front), unread: words.slice(at) },
        );
    }
    return (remarked.length ? remarked : partial).slice(0, MOST);
  }

  /** In "takes a and b, both strings", what is said of each thing that was just named. */
  #ofEach(said: string, front: Reading): Reading[] {
    const predicate = /^defaulting /.test(said)
      ? said.replace("defaulting", "defaults")
      : `is ${said.replace(/^(string|number|boolean|int)s$/, "a $1")}`;
    const parts = front.checks.flatMap((each) => {
      const thing = lastNamed({ checks: [each], unread: [] });
      return thing ? [this.#predicate(predicate, thing).find(isWhole)] : [];
    });
    return parts.length > 1 && parts.every((part) => part !== undefined) ? [lenient(joined(parts))] : [];
  }

  /** What follows a first statement: more about the same subject, about the thing just named, or a new clause. */
  #continuation(text: string, first: string, front: Reading, subject: Subject): Reading[] {
    const [verb = ""] = first.split(" ");
    const [, joint = "", rest = ""] =
      /^(?:, |; )?(?:(and|but|that|which|whose|with|while|alongside) )?(.*)$/.exec(text) ?? [];
    if (joint === "alongside" && verb === "is") return this.#about(rest, first, subject).map(lenient);
    const [, shared] = /^(?:both|all|each) (?:are )?(.+)$/.exec(rest) ?? [];
    if (shared && (joint === "" || /^\w+ are /.test(rest))) return this.#ofEach(shared, front);
    const listed = front.checks.findLast((each) => each.verb === "parameters" && !each.doubtsOnly);
    if (
      listed &&
      !lastNamed(front) &&
      /^(which|that)$/.test(joint) &&
      /^(defaults|is (optional|required))/.test(rest)
    ) {
      const name = /(?:^|, )([a-z]\w*)!?(?:, \.{3})?$/.exec(listed.argument)?.[1];
      return name ? this.#predicate(rest, { owner: listed.target, name, guessed: true }) : [];
    }
    const named = lastNamed(front);
    const isRelative = /^(that|which|whose|with)$/.test(joint) || (joint === "" && /^\w+(ing|ed) /.test(rest));
    // In "calls X, which does Y", it is not the subject that does Y.
    const describesSubject =
      (/^is an? /.test(first) && !/ (of|for|to|around) /.test(first)) ||
      front.checks.every(({ verb }) => /^(is|async|exists|optional|required|type|decorator|parameters)$/.test(verb));
    if (isRelative && !named && !describesSubject) return [];
    const isApposed = joint === "" && /^an? /.test(rest) && verb === "has";
    const about = (isRelative || isApposed) && named ? named : subject;
    if (/^(holding|containing) /.test(rest)) return this.#predicate(rest.replace(/^\w+/, "is"), about);
    if (joint === "with") return this.#predicate(`has ${rest}`, about).map((each) => (named ? each : lenient(each)));
    if (joint === "whose") {
      if (/^(first|second|third|last|only) \w+ is /.test(rest)) return this.clause(`its ${rest}`, about);
      const [, name = "", predicate] =
        /^(\S+) (?:argument|parameter|field|option|method|member) (.+)$/.exec(rest) ?? [];
      if (predicate) return this.#predicate(predicate, { owner: targetOf(about), name: nameIn(name), guessed: true });
      const [, owned, said] = /^(\S+) defaults? (to .+)$/.exec(rest) ?? [];
      if (owned)
        return this.#predicate(`defaults ${said}`, { owner: targetOf(about), name: nameIn(owned), guessed: true });
      return /^(function|value|type|default|signature|return) /.test(rest)
        ? this.clause(rest.replace(/^(function|value) /, ""), about)
        : [];
    }
    if (/^\S+ by default$/.test(rest) && named) return this.#predicate(`is ${rest}`, named);
    if (/^(no|neither) /.test(rest) && verb === "has") return this.#predicate(`has ${rest}`, subject);
    // "returns a string, not a number"
    if (/^not (on |from )?(an? |the )?\S+$/.test(rest) && verb !== "is")
      return this.#predicate(`not ${verb} ${rest.slice(4)}`, subject);
    const readings = this.clause(rest, about);
    const isDenial = front.checks.some(({ negated }) => negated);
    // In "takes a Writer, a *Request and Params", the rest is more of the list, and no clause.
    const isListed = /^(takes|accepts|returns)$/.test(verb) && /^(an?|the) \S+( (and|,) |$)/.test(rest) && !isRelative;
    if (isListed) return isDenial ? [] : this.#predicate(`${verb} ${rest}`, subject).filter(isWhole);
    const inner =
      isRelative || isDenial || readings.some(isWhole) || !/^(an?|the) |^\S+$/.test(rest)
        ? []
        : this.#predicate(`${verb} ${rest}`, subject);
    return [...inner.filter(isWhole), ...readings];
  }
}
