// A project's presets say how its tests are configured. Only one that asks nothing special of the machine is used.
import { parse } from 'jsonc-parser';
import type { Folder } from '../folder';
import { type Fields, fieldsOf, itemsOf, stringsOf } from '../shared/data-files';
import { isOnPath } from '../shared/on-path';

const DEEPEST = 10;
/** A toolchain file may install packages, and the others are for one machine. */
const NEEDS_MORE = /toolchain|_COMPILER|TOP_LEVEL_INCLUDES|"(?:condition|architecture|toolset)"|\$(?:p?env|vendor)\{/i;
const SPECIAL = /san(?![a-z])|saniti|cov|valgrind|tidy|fuzz|bench|release|install|package|cuda|docs?\b/i;
const FOR_TESTS = /test|dev|debug|default/i;

/** The name of the first configure preset that is fit for running the tests here. */
export async function presetFor(folder: Folder, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const file = fieldsOf(parse(await folder.text('CMakePresets.json')));
  const presets = itemsOf(file.configurePresets).map(fieldsOf);
  /** The preset and those that it builds on. One from another file is not known, and is undefined. */
  const chainOf = (preset: Fields | undefined, depth = 0): (Fields | undefined)[] => [
    preset,
    ...stringsOf(preset?.inherits).flatMap((base) =>
      depth < DEEPEST
        ? chainOf(
            presets.find(({ name }) => name === base),
            depth + 1,
          )
        : [undefined],
    ),
  ];
  const isFit = (preset: Fields): boolean => {
    const chain = chainOf(preset);
    const [generator = ''] = chain.flatMap((it) => stringsOf(it?.generator));
    const canGenerate = generator === 'Ninja' ? isOnPath('ninja', env) : /^(?:Unix Makefiles)?$/.test(generator);
    return !preset.hidden && canGenerate && chain.every(Boolean) && !NEEDS_MORE.test(JSON.stringify(chain));
  };
  const names = presets.filter(isFit).flatMap(({ name }) => stringsOf(name));
  const tested = itemsOf(file.testPresets).map((preset) => fieldsOf(preset).configurePreset);
  const plain = names.filter((name) => !SPECIAL.test(name));
  return plain.find((name) => tested.includes(name)) ?? plain.find((name) => FOR_TESTS.test(name));
}
