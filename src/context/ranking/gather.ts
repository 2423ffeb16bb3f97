// From the leads outwards along imports, likeliest first, reading a bounded number of files.
import { posix } from 'node:path';
import type { Import } from '../../ecosystems/language';
import { languageOf } from '../../syntax/languages';
import { importsOf } from '../imports/imports-of';
import { quotedPaths } from '../imports/quoted-paths';
import { Tree } from '../imports/tree';
import { LIMITS } from '../limits';
import type { Listing } from '../listing';
import { isForeignPath, isTestPath, looksGenerated, subjectOf } from '../paths';
import type { Reader } from '../reader';
import { Candidate } from './candidate';
import type { Lead } from './leads';
import type { Piece } from './pieces';
import { identifiersIn } from './words';

const LEAST_WEIGHT = 0.05;
const MOST_TEXT = 3_000_000;

export class Gathering {
  private readonly found = new Map<string, Candidate>();
  private readonly tried = new Map<string, Candidate | undefined>();
  private readonly tree: Tree;
  /** Names that the failing code uses, and the same in the form of a file's subject. */
  private readonly wanted = new Set<string>();
  private textRead = 0;

  constructor(
    private readonly reader: Reader,
    listing: Listing,
  ) {
    this.tree = new Tree(listing, reader);
  }

  get candidates(): Candidate[] {
    return [...this.found.values()];
  }

  async follow(leads: readonly Lead[]): Promise<void> {
    const before = this.found.size;
    for (const lead of leads) await this.open(lead);
    const starts = this.candidates.slice(before).filter((candidate) => !candidate.isGuess);
    starts.forEach((candidate) => this.want(candidate));
    const queue: (Lead & Import)[] = [];
    for (const candidate of starts) queue.push(...(await this.leadsFrom(candidate)));
    for (;;) {
      const next = queue.sort((a, b) => a.weight - b.weight).pop();
      if (!next || next.weight < LEAST_WEIGHT) return;
      const known = this.tried.get(next.path)?.weight ?? 0;
      const candidate = await this.open(next);
      next.names.forEach((name) => candidate?.aliases.add(name));
      // A file that a faint lead found first passes on its greater weight.
      if (candidate && candidate.weight > known) queue.push(...(await this.leadsFrom(candidate)));
    }
  }

  private async open(lead: Lead): Promise<Candidate | undefined> {
    const isFull = this.found.size >= LIMITS.rankedFiles || this.textRead > MOST_TEXT;
    if (!this.tried.has(lead.path) && !isFull) this.tried.set(lead.path, await this.read(lead.path));
    const candidate = this.tried.get(lead.path);
    candidate?.follow(lead);
    return candidate;
  }

  private async read(path: string): Promise<Candidate | undefined> {
    if (isForeignPath(path)) return undefined;
    const file = await this.reader.tryRead(path, LIMITS.rankedFileBytes);
    if (!file || posix.isAbsolute(file.path) || isForeignPath(file.path) || looksGenerated(file.text)) return undefined;
    const candidate = this.found.get(file.path) ?? new Candidate(file);
    this.found.set(file.path, candidate);
    this.textRead += file.text.length;
    return candidate;
  }

  private want(candidate: Candidate): void {
    const { outline, pieces, file, failingPieces } = candidate;
    const namesIn = (some: readonly Piece[]): Set<string> =>
      identifiersIn(some.map((piece) => outline.codeOf(piece)).join('\n'));
    const used = namesIn(failingPieces);
    const helpers = pieces.filter((piece) => !piece.test && piece.names.length === 1 && used.has(piece.names[0] ?? ''));
    for (const name of [...used, ...namesIn(helpers)]) this.wanted.add(name).add(subjectOf(name));
    if (isTestPath(file.path)) this.wanted.add(subjectOf(file.path));
  }

  private async leadsFrom({ file, outline, weight, reach, shownPieces }: Candidate): Promise<(Lead & Import)[]> {
    const imports = await importsOf(file, this.tree, outline);
    // An index file imports everything, so being among its imports says little.
    const unasked = 0.6 / Math.sqrt(Math.max(1, imports.length / 4));
    const leads = imports.map(({ path, names, isSetUp, isNeighbour }) => {
      const isAsked = names.some((name) => this.wanted.has(name)) || this.wanted.has(subjectOf(path));
      const isData = !languageOf(path) || isSetUp;
      const share = (isAsked ? 0.9 : unasked) * (isData ? 0.4 : 1);
      const reason = `${isNeighbour ? 'In the package of' : 'Imported by'} ${file.path}`;
      return { path, names, weight: weight * reach * share, reason, isImport: true };
    });
    if (!isTestPath(file.path)) return leads;
    const quoted = quotedPaths(file.path, shownPieces.map((piece) => outline.textOf(piece)).join('\n'), this.tree)
      .filter(({ path }) => !imports.some((other) => other.path === path))
      .map((found) => ({ ...found, weight: weight * reach * 0.5, reason: `Named in ${file.path}`, isImport: true }));
    return [...leads, ...quoted];
  }
}
