// RSpec's JSON report, which names the examples that pass.
import { parse } from 'jsonc-parser';
import { simpleCommands, valuesOf } from '../../shell/words';
import { locationOf } from '../shared/text';
import type { Report } from '../tool';

interface Example {
  /** Such as `./spec/a_spec.rb[1:2]`. For a shared example, this is the file that includes it. */
  id?: string;
  full_description?: string;
  status?: string;
  exception?: { class?: string; message?: string; backtrace?: string[] | null };
}

const FORMAT = /^(?:-f|--format)/;
const HELPERS = ['spec/spec_helper.rb', 'spec/rails_helper.rb'];

/**
 * An example with no title is named after its last matcher. That changes with the values, and is missing after an
 * error, so such examples go by their group's name.
 */
export const exampleName = (description: string): string =>
  description.replace(/(?:^| )(?:is expected (?:not )?to |example at \S+:\d+).*/s, '').trim() || 'example';

export const rspecReport: Report = {
  async ask({ program, args, folder }, file) {
    if (program !== 'rspec' || args.some((word) => /^(?:-O|--options|--bisect)/.test(word))) return undefined;
    const json = ['--format', 'json', '--out', file];
    if (args.some((word) => FORMAT.test(word))) return { args: json };
    // A format on the command line takes the place of the default and of those in .rspec, so they are named again.
    const saved = await folder.text('.rspec', '.rspec-local');
    // Beside one that a helper adds, the default would print everything twice.
    const isAdded = /^[^#\n]*\.(?:formatter *=|add_formatter)/m.test(await folder.text(...HELPERS));
    if (isAdded || /<%|(?<!\S)(?:-o|--out|-f\w)/.test(saved)) return undefined;
    const formats = valuesOf(simpleCommands(saved).flat(), FORMAT);
    return { args: [...(formats.length ? formats : ['progress']).flatMap((name) => ['--format', name]), ...json] };
  },
  read(text, found, clean) {
    const { examples, summary } = (parse(text) ?? {}) as { examples?: Example[]; summary?: object };
    // The summary comes last, so a report that has it is whole.
    if (!Array.isArray(examples) || !summary) return;
    const counts = { passed: 0, failed: 0, skipped: 0 };
    for (const { id = '', full_description = '', status: said, exception } of examples) {
      const status = said === 'passed' || said === 'failed' ? said : 'skipped';
      const test = { name: exampleName(clean(full_description)), at: locationOf(clean(id.replace(/\[[\d:]*\]$/, ''))) };
      counts[status]++;
      if (status !== 'failed') found.test({ ...test, status });
      else {
        const lines = [
          `${exception?.class}: ${exception?.message}`,
          ...(exception?.backtrace ?? []).map((it) => `# ${it}`),
        ];
        found.failure(test).detail.addAll(clean(lines.join('\n')).split('\n'));
      }
    }
    found.count(counts);
  },
};
