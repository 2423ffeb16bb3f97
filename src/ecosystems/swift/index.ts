import { options } from '../../shell/words';
import type { Candidate, Hints } from '../detection';
import type { Ecosystem } from '../ecosystem';
import type { Folder } from '../folder';
import { byLine } from '../shared/calls';
import { optionalUnless } from '../shared/offered';
import { isOnPath } from '../shared/on-path';
import { buildFolder } from '../shared/scratch';

async function detect(folder: Folder, { env = process.env }: Hints): Promise<Candidate[]> {
  const name = /\.testTarget\b/.test(await folder.text('Package.swift')) ? 'test' : 'build';
  const command = `swift ${name} --scratch-path ${buildFolder('swift', folder.path)}`;
  const found: Candidate[] = [{ name, kind: name, command }];
  const offered = optionalUnless(true, 'swiftlint', !isOnPath('swiftlint', env));
  if (await folder.find('.swiftlint.yml'))
    found.push({ name: 'lint', kind: 'lint', command: 'swiftlint lint', ...offered });
  return found;
}

export const swift: Ecosystem = {
  name: 'swift',
  languages: [{ name: 'swift', extensions: ['swift'], comment: '//' }],
  markers: ['Package.swift'],
  detect,
  paths: {
    testClasses: [/(?:Test[A-Z]\w*|\w*(?:Tests?|TestCase|[a-z]IT))\.swift/],
    manifests: [/package(?:@swift-[\d.]+)?\.(?:swift|resolved)/],
    config: [/\.swiftlint\.ya?ml|\.swift-?format|.*\.(?:xctestplan|xcscheme)/],
    outputFolders: [/\.build/],
  },
  tools: [
    { name: 'swift', kindOf: byLine({ test: /^swift test /, build: /^swift build /, lint: /^swift[ -]format lint / }) },
    {
      name: 'swiftlint',
      kindOf: byLine({ lint: /^(?:swiftlint|swiftformat) / }),
      rewrites: [
        { call: /^swiftlint /, when: options('--autocorrect autocorrect') },
        { call: /^swiftformat /, unless: options('--lint --dry-?run'), add: ['--lint'] },
        { call: /^swift[ -]format /, when: options('-i -ir -ri --in-place') },
      ],
    },
  ],
  dependencies: { declaredIn: /Package\.swift/ },
};
