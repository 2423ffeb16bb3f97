// To Meson, as to CTest, a test is one start of a program.
import type { TestCounts } from '../../events/checks';
import type { Block } from '../block';
import type { Candidate } from '../detection';
import type { Findings } from '../findings';
import type { Folder } from '../folder';
import { byLine } from '../shared/calls';
import { buildFolder } from '../shared/scratch';
import type { LineReader, Tool } from '../tool';
import { messageOf, placeTests } from './test-files';

export const MESON_BUILD = 'meson.build';
const SWITCH =
  /^option\s*\(\s*'((?:(?:build|enable|with)[-_])?(?:unit[-_]?)?tests?)'[^)]*?type\s*:\s*'(boolean|feature)'/gm;
const MOST_FILES = 200;

const RESULT = /^ *\d+\/\d+ (\S.*?) +(OK|EXPECTEDFAIL|SKIP|FAIL|ERROR|TIMEOUT|UNEXPECTEDPASS) +[\d.]+s\b *(.*)/;
const STATUSES: Record<string, keyof TestCounts> = { OK: 'passed', EXPECTEDFAIL: 'passed', SKIP: 'skipped' };
const ROUTINE = /^(?:>>> |―|std(?:out|err):$)/;

export async function mesonTests(folder: Folder): Promise<Candidate[]> {
  const files = (await folder.list()).filter(
    (file) => file.endsWith(MESON_BUILD) && !/^(?:subprojects|examples?)\//.test(file),
  );
  const isProject = /^project\s*\(/m.test(await folder.text(MESON_BUILD));
  // A Python package may only be built by it.
  if (!isProject || (await folder.text('pyproject.toml')).includes('mesonpy')) return [];
  if (!/^\s*test\s*\(/m.test(await folder.text(...files.slice(0, MOST_FILES)))) return [];
  const out = buildFolder('meson', folder.path);
  const switches = [...(await folder.text('meson.options', 'meson_options.txt')).matchAll(SWITCH)].map(
    ([, name, type]) => ` -D${name}=${type === 'feature' ? 'enabled' : 'true'}`,
  );
  // It would unpack what it downloads among the sources.
  const setUp = `meson setup ${out} --wrap-mode=nodownload${switches.join('')}`;
  const command = `${setUp} && meson compile -C ${out} && meson test -C ${out} --print-errorlogs`;
  return [{ name: 'test', kind: 'test', command, marker: MESON_BUILD }];
}

export const meson: Tool = {
  name: 'meson',
  kindOf: byLine({ test: /^meson test (?!.*--(?:list|benchmark) )/, build: /^meson (?:setup|compile) / }),
  wakesOn: /^ *\d+\/\d+ \S.* (?:OK|[A-Z]*FAIL|SKIP|ERROR|TIMEOUT|UNEXPECTEDPASS) +[\d.]+s|^No tests defined\./,
  read,
  place: placeTests,
  buildsApart: true,
  needsBuild: () => true,
  alwaysCounts: true,
  goesOn: () => true,
};

function read(found: Findings): LineReader {
  /** The summary repeats each failure. */
  const results = new Map<string, { status: keyof TestCounts; how: string; detail?: Block }>();
  let open: Block | undefined;

  function report(): TestCounts {
    const counts = { passed: 0, failed: 0, skipped: 0 };
    for (const [name, { status, how, detail }] of results) {
      counts[status]++;
      if (!detail) found.test({ name, status });
      else found.failure({ name, detail, message: [how, messageOf(detail.lines)].filter(Boolean).join('\n') });
    }
    results.clear();
    return counts;
  }

  return {
    line(text) {
      const [, name, verdict = '', how = ''] = RESULT.exec(text) ?? [];
      if (name) {
        const status = STATUSES[verdict] ?? 'failed';
        open = status === 'failed' && !results.has(name) ? found.block() : undefined;
        if (!results.has(name)) results.set(name, { status, how, detail: open });
        found.recognise();
      } else if (/^Ok: +\d|^No tests defined\.$/.test(text)) found.count(report());
      else if (text === 'Summary of Failures:') open = undefined;
      else if (!ROUTINE.test(text)) open?.add(text);
    },
    end: report,
  };
}
