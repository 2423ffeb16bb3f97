import { options } from '../../shell/words';
import type { Candidate } from '../detection';
import type { Ecosystem } from '../ecosystem';
import type { Folder } from '../folder';
import { byLine } from '../shared/calls';

async function detect(folder: Folder): Promise<Candidate[]> {
  const tool = /^\s+sdk: *["']?flutter\b/m.test(await folder.text('pubspec.yaml')) ? 'flutter' : 'dart';
  const tests: Candidate[] = (await folder.find('test'))
    ? [{ name: 'test', kind: 'test', command: `${tool} test` }]
    : [];
  return [
    ...tests,
    { name: 'lint', kind: 'lint', command: `${tool} analyze`, optional: !(await folder.find('analysis_options.yaml')) },
    { name: 'format', kind: 'lint', command: 'dart format --output=none --set-exit-if-changed .', optional: true },
  ];
}

export const dart: Ecosystem = {
  name: 'dart',
  languages: [{ name: 'dart', extensions: ['dart'], comment: '//' }],
  markers: ['pubspec.yaml'],
  detect,
  paths: {
    tests: [/.*_(?:tests?|spec)\.dart|flutter_test_config\.dart/],
    testFolders: [/test_driver/],
    manifests: [/pubspec(?:_overrides)?\.(?:yaml|lock)/],
    config: [/(?:analysis_options|dart_test|melos)\.yaml/],
    outputFolders: [/\.dart_tool/],
  },
  tools: [
    {
      name: 'dart',
      kindOf: byLine({ test: /^(?:dart|flutter) (?:run )?test /, lint: /^(?:dart|flutter) (?:analyze|format) / }),
      rewrites: [
        {
          call: /^dart format (?!.*(?:-o ?|--output[ =])(?:none|show|json) )/,
          add: ['--output=none', '--set-exit-if-changed'],
        },
        { call: /^(?:dart fix|flutter test) /, when: options('--apply --update-goldens') },
      ],
    },
  ],
  dependencies: { caches: ['.dart_tool'], declaredIn: /pubspec\.yaml/ },
};
