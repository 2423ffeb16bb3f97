import { readdir, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import picomatch from 'picomatch';
import type { Backend } from '../backends/backend';
import type { Check } from '../config/project';
import { Findings, ParsedOutput } from '../ecosystems/findings';
import type { Places } from '../ecosystems/places';
import { junit, parseReport } from '../ecosystems/shared/junit';
import { isUnder } from '../ecosystems/shared/paths';
import { TOOLS } from '../ecosystems/tools';
import { decodeText } from '../patch/decode';
import { quote } from '../shell/shell';
import type { Mask } from '../workspace/masking';

const LISTING_TIMEOUT_MS = 60_000;
const USUAL_REPORTS = TOOLS.flatMap(({ usualReports }) => usualReports ?? []);

interface Site {
  backend: Backend;
  mask: Mask;
  signal: AbortSignal;
}

export interface Reports {
  /** `results` are the tests in the JUnit XML that the run wrote, if it says more than the output did. */
  read(printed: ParsedOutput, hasPassed: boolean): Promise<{ results?: ParsedOutput; unreadable: string[] }>;
}

/** Notes the reports that are there before a check runs, so that they are not taken for its own. */
export async function watchReports(check: Check, site: Site, places: Places): Promise<Reports | undefined> {
  const patterns = check.junit ? [posix.join(check.cwd, check.junit)] : await usualReports(check, places);
  if (!patterns.length) return undefined;
  const before = await stampReports(patterns, site);
  const clean = (text: string): string => site.mask(stripVTControlCharacters(text));

  return {
    async read(printed, hasPassed) {
      const results = new ParsedOutput(printed.command);
      const unreadable: string[] = [];
      // A build tool may leave the reports of a task whose inputs have not changed, and only a task that passed is left.
      const trustsOld = printed.hasUpToDateTasks && (hasPassed || printed.tests.length > 0);
      for (const [path, stamp] of await stampReports(patterns, site)) {
        const isStale = before.get(path) === stamp;
        if (isStale && !(trustsOld && USUAL_REPORTS.some(({ kept }) => kept?.test(path)))) continue;
        const report = await parseReport(decodeText((await site.backend.read(path)) ?? new Uint8Array()), clean);
        if (!report) continue;
        if ('problem' in report) {
          unreadable.push(`The report ${clean(path)} ${report.problem}; make the check write plain, whole JUnit XML.`);
          continue;
        }
        if (isStale && report.hasFailures) continue;
        const module = /^(.+?)\/(?:build|target)\//.exec(path)?.[1];
        report.tell(new Findings(results, junit, { folder: module && posix.relative(`/${check.cwd}`, `/${module}`) }));
      }
      // A focused run may leave out the option that writes the report.
      const isOwed = check.junit && !check.junitIsDetected && hasPassed && printed.command === check.command;
      if (isOwed && !results.counts && !unreadable.length)
        unreadable.push(
          `The check "${check.name}" wrote no JUnit report to ${patterns[0]}; correct its command or its "junit".`,
        );
      return { results: saysMore(results, printed) ? results : undefined, unreadable };
    },
  };
}

/** Otherwise the output wins, because a focused run may write no report and its ids must be the same. */
function saysMore({ counts }: ParsedOutput, printed: ParsedOutput): boolean {
  if (!counts) return false;
  if (!printed.counts || TOOLS.some((tool) => tool.usualReports && printed.tools.has(tool))) return true;
  return counts.failed > 0 && printed.failures === 0;
}

async function usualReports(check: Check, places: Places): Promise<string[]> {
  if (check.kind !== 'test') return [];
  const present = await Promise.all(
    USUAL_REPORTS.flatMap(({ markers }) => markers).map((file) => places.isOwnFile(posix.join(check.cwd, file))),
  );
  if (!present.includes(true)) return [];
  const folders: string[] = [];
  for (const { beside, folder } of USUAL_REPORTS) {
    const builds = (await Promise.all(beside.map((file) => places.endingWith(file)))).flat();
    folders.push(
      ...builds.filter((path) => isUnder(path, check.cwd)).map((path) => posix.join(posix.dirname(path), folder)),
    );
  }
  return folders;
}

/** Each report that the files, folders or globs name, with a stamp that changes when it is written. */
async function stampReports(patterns: string[], site: Site): Promise<Map<string, string>> {
  const bases = patterns.map((pattern) => (pattern.includes('*') ? picomatch.scan(pattern).base || '.' : pattern));
  const stamps = site.backend.ownCopy
    ? await stampRemotely(bases, site)
    : (await Promise.all(bases.map((base) => stampLocally(site.backend.root, base)))).flat();
  const matchesGlob = picomatch(patterns, { dot: true });
  const isNamed = (path: string): boolean =>
    matchesGlob(path) ||
    patterns.some((it) => path === it || (isUnder(path, it.replace(/\/$/, '')) && path.endsWith('.xml')));
  return new Map(stamps.filter(([path]) => isNamed(path)).sort());
}

async function stampLocally(root: string, path: string): Promise<[string, string][]> {
  const stats = await stat(join(root, path)).catch(() => undefined);
  if (!stats?.isDirectory()) return stats ? [[path, `${stats.ino} ${stats.ctimeMs} ${stats.size}`]] : [];
  const entries = await readdir(join(root, path), { withFileTypes: true });
  const wanted = entries.filter((it) =>
    it.isDirectory() ? !/^(node_modules|\.git)$/.test(it.name) : it.name.endsWith('.xml'),
  );
  return (await Promise.all(wanted.map(({ name }) => stampLocally(root, posix.join(path, name))))).flat();
}

async function stampRemotely(bases: string[], { backend, signal }: Site): Promise<[string, string][]> {
  const starts = bases.map((base) => quote(`./${base}`, 'sh')).join(' ');
  const names = ['*.xml', ...new Set(bases.map((base) => posix.basename(base)))]
    .map((name) => `-name ${quote(name, 'sh')}`)
    .join(' -o ');
  const line = `find ${starts} -name node_modules -prune -o -name .git -prune -o -type f \\( ${names} \\) -printf '%i-%C@-%s %p\\n' 2>/dev/null | cat`;
  let listing = '';
  const onOutput = (data: string): void => void (listing += data);
  await backend.run({ line, cwd: '.', env: {}, timeoutMs: LISTING_TIMEOUT_MS }, { signal, onOutput });
  return [...listing.matchAll(/^(\d\S+) (\.\/.+)$/gm)].map(([, stamp = '', path = '']) => [
    posix.normalize(path),
    stamp,
  ]);
}
