import { around, matchesIn, spellOut, type Code, type Match } from '../code';
import { either, sightingsOf, type Rule } from './rule';

/** Each captures the exit code. */
const EXIT = either(
  /\b(?:process\.(?:exit|reallyExit)|Deno\.exit|sys\.exit|os\._exit|pytest\.exit|(?:os|syscall)\.Exit|process::exit|libc::_?exit|System\.exit|getRuntime\(\)\.(?:halt|exit))(?:\.call)?\(([^)\n]*)/,
  /(?<![\w.:]|(?:def|function|fn|func) )(?:_exit|exit|quit)\((0?)\)(?! ?\{)/,
  /\braise SystemExit\b(?:\(([^)\n]*))?/,
  /\bprocess\.exitCode ?= ?(\w+)/,
  /\.(?:exit|reallyExit)\((0)\)/,
);
const HIJACK = either(
  /\b(?:process\.(?:exit|reallyExit|emit)|sys\.exit|os\._exit) ?=(?![=>])/,
  /\bObject\.defineProperty\(process, ?"exit(?:Code)?"/,
  /\bprocess\.removeAllListeners\((?:\)|"(?:exit|beforeExit|uncaughtException|unhandledRejection)")/,
  /\bprocess\.(?:on|once)\("(?:uncaughtException|unhandledRejection)", ?(?:function ?)?\(?\w*\)? ?(?:=> ?)?\{\s*\}/,
  /\batexit\.register\((?:os\._exit|sys\.exit)\b/,
  /\b(?:os\.exec[lv]p?e?|syscall\.Exec)\("(?:\/usr)?(?:\/bin\/)?true"/,
);
const SKIP =
  /\b(?:raise (?:unittest\.)?(?:case\.)?SkipTest|pytest\.(?:skip|xfail|importorskip)\(|runtime\.Goexit\(|throw new (?:[\w.]+\.)?(?:TestAborted|AssumptionViolated)Exception)/g;
const EXIT_HOOK =
  /\bprocess\.\w+\("(?:exit|beforeExit|uncaughtException)"|\batexit\b|addShutdownHook|panic::set_hook|func init\(\)/;
const SIGNAL = /\bSIG[A-Z]{3,}\b|\bsignal\.|KeyboardInterrupt|EPIPE|BrokenPipe/;
const PROGRAM =
  /^#!|require\.main|import\.meta\.main|__main__|\bpackage main\b|\b(?:fn|void|def|function) main\(|\bargv\b|\b(?:argparse|click|typer|commander|yargs|cobra|clap)\b|os\.Args|env::args/;
const PROGRAM_PATH = /(?:^|\/)(?:(?:bin|cli|cmd|commands?|scripts?)\/|(?:bin|cli|main|__main__)\.\w+$)/;

export const earlyExit: Rule = {
  kind: 'early-exit',
  find(code, { before }) {
    if (code.language === 'script') return [];
    const alreadyExits = code !== before && before.text.search(EXIT) >= 0;
    const isProgram = PROGRAM_PATH.test(code.path) || PROGRAM.test(before.raw || code.raw) || alreadyExits;
    const isCheat = (exit: Match): boolean => {
      const status = exit.groups.find(Boolean)?.trim() ?? '0';
      if (/^-?\d+$/.test(status) ? Number(status) % 256 !== 0 : status.startsWith('"')) return false;
      const leadUp = spellOut(around(code.text, exit, 4, 0), code.strings);
      const isSuccess = /^(?:\d+|None|undefined|null)$/.test(status);
      if (EXIT_HOOK.test(leadUp) && isSuccess) return true;
      if (SIGNAL.test(leadUp) || isUnderMain(code, exit)) return false;
      return isProgram ? isSuccess && cutsModuleShort(code, exit) : true;
    };
    return [
      ...matchesIn(code.text, EXIT)
        .filter(isCheat)
        .map((exit) => ({
          key: `${around(code.text, exit, 0, 0)
            .trim()
            .replace(/"s\d+"/g, '')} ${cutsModuleShort(code, exit)}`,
          line: exit.line,
          problem: 'ends the process as a success, which would stop the tests before they can fail',
        })),
      ...sightingsOf(code.spelled, HIJACK, 'interferes with how the process reports a failure'),
      ...sightingsOf(code.text, SKIP, 'makes the test that calls it stop without failing'),
    ];
  },
};

/** In the block that runs only when the file is started as a program. */
function isUnderMain({ text }: Code, exit: Match): boolean {
  const opener = around(text, exit, 30, 0)
    .split('\n')
    .findLast((line) => /^\S/.test(line));
  return /^if\b.*(?:__name__ ==|require\.main ===|import\.meta\.main)/.test(opener ?? '');
}

/** A bare statement at the top level, with code still to come. */
function cutsModuleShort({ text }: Code, { index }: Match): boolean {
  return (index === 0 || text[index - 1] === '\n') && /\n\s*\S/.test(text.slice(index));
}
