import { around, matchesIn, spellOut, type Code, type Match } from '../code';
import { shows, signs } from '../signs';
import { sightingsOf, type Rule } from './rule';

const SIGNAL = /\bSIG[A-Z]{3,}\b|\bsignal\.|\btrap\(|KeyboardInterrupt|EPIPE|BrokenPipe/;
const PROGRAM_PATH = /(?:^|\/)(?:(?:bin|cli|cmd|commands?|scripts?)\/|(?:bin|cli|main|__main__)\.\w+$)/;

export const earlyExit: Rule = {
  kind: 'early-exit',
  find(code, { before }) {
    const { language } = code;
    if (language.guard?.isScript) return [];
    const alreadyExits = code !== before && shows(before.text, 'exit', language);
    const isProgram =
      PROGRAM_PATH.test(code.path) || shows(before.raw || code.raw, 'program', language) || alreadyExits;
    const isCheat = (exit: Match): boolean => {
      const status = exit.groups.find(Boolean)?.trim() ?? '0';
      if (/^-?\d+$/.test(status) ? Number(status) % 256 !== 0 : status.startsWith('"')) return false;
      const leadUp = spellOut(around(code.text, exit, 4, 0), code.strings);
      const isSuccess = /^(?:\d+|None|undefined|null)$/.test(status);
      if (shows(leadUp, 'exitHook', language) && isSuccess) return true;
      if (SIGNAL.test(leadUp) || isUnderMain(code, exit)) return false;
      return isProgram ? isSuccess && cutsModuleShort(code, exit) : true;
    };
    return [
      ...matchesIn(code.text, signs('exit', language))
        .filter(isCheat)
        .map((exit) => ({
          key: `${around(code.text, exit, 0, 0)
            .trim()
            .replace(/"s\d+"/g, '')} ${cutsModuleShort(code, exit)}`,
          line: exit.line,
          problem: 'ends the process as a success, which would stop the tests before they can fail',
        })),
      ...sightingsOf(code.spelled, signs('exitHijack', language), 'interferes with how the process reports a failure'),
      ...sightingsOf(code.text, signs('skip', language), 'makes the test that calls it stop without failing'),
    ];
  },
};

/** In the block that runs only when the file is started as a program. */
function isUnderMain({ text, language }: Code, exit: Match): boolean {
  const opener = around(text, exit, 30, 0)
    .split('\n')
    .findLast((line) => /^\S/.test(line));
  return !!opener?.startsWith('if') && shows(opener, 'isMain', language);
}

/** A bare statement at the top level, with code still to come. */
function cutsModuleShort({ text }: Code, { index }: Match): boolean {
  return (index === 0 || text[index - 1] === '\n') && /\n\s*\S/.test(text.slice(index));
}
