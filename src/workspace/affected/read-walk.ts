import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import { Source } from "../../diagnostics/source.js";
import { parseTemplate } from "../../hcl/parse.js";
import { isWithin } from "../../util/paths.js";
import { Context } from "../guesses/expression.js";
import { ANY_TEXT, anything, knownPart, select } from "../guesses/guess.js";
import type { ModuleScope } from "../guesses/scope.js";
import { MAY_READ, type Read, readsIn } from "./file-reads.js";
import { type Chain, type Impact, type Surroundings, via } from "./impact.js";
import { pathPattern, strayPattern } from "./path-pattern.js";

const MOST_TEMPLATES = 10_000;
const DEEPEST_TEMPLATE = 100;

/** Follows what the modules of one root read, and what their templates read in turn. */
export class ReadWalk {
  private templates = 0;
  /** The texts of the templates that are being followed, outermost first. */
  private readonly open: string[] = [];

  constructor(
    private readonly around: Surroundings,
    private readonly impact: Impact,
  ) {}

  /** `chain` leads from the module to the root. */
  follow(read: Read, scope: ModuleScope, chain: Chain): void {
    for (const text of read.texts) {
      if (read.kind === "inline-template") {
        this.followTemplate(new Source(read.range.source.filename, knownPart(text)), read, scope, chain);
        continue;
      }
      const { directory } = scope.module;
      for (const file of this.dependOn(text, read, directory, via(chain, directory, "reads", read.range))) {
        const source = this.around.readingTemplate(file);
        if (source) this.followTemplate(source, read, scope, chain);
      }
    }
  }

  /** Gives the templates that the text names. */
  private dependOn(text: string, { kind, range }: Read, module: string, chain: Chain): string[] {
    const { impact } = this;
    const pattern = pathPattern(text, impact.directory);
    const base = pattern?.base;
    if (kind === "argument" || kind === "packed") {
      if (!pattern || base === undefined) return [];
      // A module's own folder, or one above it, is mostly where a command runs rather than what it reads.
      const isBroad = isWithin(module, base) || isWithin(impact.directory, base);
      const isPacked = kind === "packed" && text !== "" && !pattern.rest && this.around.isInRepository(base);
      if (!isBroad || isPacked) impact.pattern(pattern, chain);
      return [];
    }
    if (pattern && base !== undefined && !pattern.rest) {
      // Only `fileset` reads below a folder, and its pattern is a part of the text.
      const { end } = impact.path(base, chain);
      return kind === "template" ? [end] : [];
    }
    const patterns = text.indexOf(ANY_TEXT) > 0 ? [pattern, strayPattern(text)] : [pattern];
    if (patterns.includes(undefined)) {
      impact.unknown("unknown-path", range, "This path needs a value that is not known, and that may lead anywhere.");
    }
    return [...new Set(patterns.flatMap((one) => (one ? impact.pattern(one, chain, kind === "template") : [])))];
  }

  private followTemplate(source: Source, read: Read, scope: ModuleScope, chain: Chain): void {
    // A template that renders itself is followed once more, with its variables unknown.
    const turns = this.open.filter((text) => text === source.text).length;
    if (turns > 1 || !MAY_READ.test(source.text)) return;
    if (++this.templates > MOST_TEMPLATES || this.open.length >= DEEPEST_TEMPLATE) {
      const detail = `tftree follows up to ${MOST_TEMPLATES} templates in one tree, up to ${DEEPEST_TEMPLATE} deep.`;
      this.impact.unknown("unknown-path", read.range, detail);
      return;
    }
    const template = parseTemplate(source, ignoreProblems);
    if (!template) return;
    const variables = (turns === 0 && read.variables) || anything;
    this.open.push(source.text);
    for (const inner of readsIn(template, new Context(scope, (name) => select(variables(), [name])))) {
      this.follow(read.kind === "inline-template" ? { ...inner, range: read.range } : inner, scope, chain);
    }
    this.open.pop();
  }
}
