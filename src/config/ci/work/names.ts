// What a command, a script or a step says that it is. That is a reason to name it, and never one to run it.
import type { Call } from '../../../ecosystems/call';
import type { CheckKind } from '../../../events/checks';
import { ONLY_LOOKS } from '../../commands/programs';
import { isInstall } from '../../detect/rewriters';

const CHORES =
  'install\\w*|uninstall|sync|lock|restore|create-project|venv|add|remove|require|update|upgrade|download|fetch|set[ -]?up(?!\\.py (?:sdist|bdist))|prepare|bootstrap|autogen|attest|' +
  'configure|config|init|login|start|stop|deps|ensure(?![ -](?:no|that)\\b)|wait\\w*|pip|develop|push|publish|release|deploy|upload|submit|report|merge|combine|erase|clean\\w*|fix';
const CHORE = new RegExp(`(?<![\\w-])(?:${CHORES})(?!\\w)`, 'i');
/** A title leads with what the step does: "Install test tools". */
const CHORE_TITLE = new RegExp(
  `^\\W*(?:${CHORES}|check ?out|check (?:if|whether)|get|set|show|print|display|dump|list|cache|create|copy|patch|enable|disable|use|delete|adapt|mount|determine|pick|select|choose|resolve|compute|detect|extract|send|post|comment|notify)(?!\\w)`,
  'i',
);
/** These move files and text about, or set the machine up. */
const PLUMBING =
  /^(?:false|sudo|apt|apt-\w+|ap[kt]|dpkg|yum|dnf|brew|choco|pip[\d.x]*|rustup|corepack|git|gh|docker|docker-compose|curl|wget|ssh[\w-]*|scp|sdkmanager|chmod|chown|jq|yq|cmp|diff|read|sed|patch|awk|tar|g?unzip|g?zip|7z|touch|ln|file|find|which|sort|uniq|head|tail|cut|tr|wc|date|sleep|wait|kill|trap|ulimit|sysctl|uname|nproc|source|\.|type|command|eval|cd|popd|shift|local|declare|return|break|continue|for|case|esac|while|until|dirname|basename|mktemp|rsync|du|df|tree|shopt|s?ccache|printenv|sha\d+sum|codecov|coveralls|cs2pr|[A-Z][a-z]+-[A-Z]\w+)$/;
/** What they do is still to judge the project. */
const JUDGING =
  /^(?:git diff(?:-index|-files)? .*--(?:exit-code|quiet)|(?:docker(?:[ -]compose)?|pipx) run |(?:diff|cmp) )| --(?:check|verify|dry-run|snapshot|fail-under)\b/;
const STARTS_PROGRAM = /\b(?:check_call|execSync)\(|\bcheck=True/;
const KINDS: [CheckKind, RegExp][] = [
  ['typecheck', /(?<![a-z])(?:types?|type-?check|typing)(?![a-z])/i],
  ['test', /(?<!la|at)tests?(?![a-z])|(?<![a-z])(?:specs?|unit|e2e|smoke|testing|testsuite|fuzz\w*)(?![a-z])/i],
  [
    'lint',
    /lint|qodana|semgrep|doc8|spell|typos|lychee|bundle(?:watch|size|mon)|size-limit|check(?!sum|out)|fmt|(?<![a-z])(?:verify|validat(?:e|or)|enforcer?|ensure[ -](?:no|that)|assert|inspect|format(?:ting)?|style|analy[sz](?:e|is)|audit|tidy)(?![a-z])/i,
  ],
  ['build', /(?<![a-z])(?:build|compile|[bs]dist|(?<=^make )html|(?:java|r)?docs?)(?![a-z8])/i],
];

/** Where nothing in a name says that it checks, these say that it measures or makes something. */
export const isByProduct = (name: string): boolean =>
  /(?<![a-z])(?:gen(?:erate|\b)|codegen|l?cov|bundle(?!watch|size|mon)|pack|docker|pre(?:start|publish|pare)|changelog|version|display|dump)/i.test(
    name,
  );

/** It tends the repository, its pull requests or the job itself, and judges no code. */
export const isHousekeeping = (name: string): boolean =>
  /checkout|matcher|cache|result|summary|comment|label|title|\b(?:pr|commit)\b|green|wait|status|toolchain|[-_]versions\b|changed[ -]files|filter|matrix|harden|token|coveralls|codecov|coverage|github-script|stale|triage|dependabot|notif|scorecard|copilot|claude|merge|disk|report/i.test(
    name,
  );

const CHECKS_TOO = /(?:(?<![a-z])and|&|,)[ _-](?:run )?(?:test|verify|build|check(?!out))/i;

export const isChore = (name: string): boolean => CHORE.test(name) && !CHECKS_TOO.test(name);

export const isChoreTitle = (title = ''): boolean =>
  (CHORE_TITLE.test(title) || /release notes/i.test(title)) &&
  !/(?:and|&|,) (?:run\b|test(?!(?:ing)? (?:dep|req|tool|env))|check(?! ?out)|fail)/i.test(title);

/** A build is as often a preparation. */
export const namesCheck = (name = ''): boolean => (kindByName(name) ?? 'build') !== 'build';

export const kindByName = (name = ''): CheckKind | undefined =>
  KINDS.find(([, sign]) => sign.test(name.replace(/(?<=[a-z])(?=[A-Z][a-z])/g, ' ')))?.[0];

/** The first words of a call, which say what it does. The values of its options do not. */
export function headOf({ word, args }: Call): string {
  const isValue = (index: number): boolean => /^--\w[^=]*$/.test(args[index - 1] ?? '') && index > 1;
  const goals = args.filter((it, index) => /^[\w.][\w./:@-]*$/.test(it) && !isValue(index));
  // Of several goals, one may only clean up for another.
  const plain = goals.filter((it) => !/^(?:dist)?clean$/.test(it) || goals.at(-1) === it);
  return [
    word.replace(/^\$\w+|^\$\{\w+\}/, ''),
    ...plain.slice(0, 3),
    ...args.filter((it) => /^--?check$/.test(it)),
  ].join(' ');
}

export const isSetUp = ({ args }: Call): boolean => args.some((word) => /^-{0,2}install$/.test(word));

export const isFailingExit = ({ program, args }: Call): boolean => program === 'exit' && args[0] === '1';

export const isJudging = ({ program, args }: Call): boolean =>
  [JUDGING, STARTS_PROGRAM].some((it) => it.test([program, ...args].join(' ')));

/** As `setup.py check` does, whatever else it says. */
export const namesLinter = (head: string): boolean =>
  kindByName(head) === 'lint' && !/install|require|tool update|--fix|[ :-]fix\b/.test(head);

/** Whether it does something that could be a check, for all that is known. */
export function doesWork(call: Call): boolean {
  const line = [call.program, ...call.args].join(' ');
  if (isSetUp(call) || /codecov\.io|coveralls\.io/.test(line)) return false;
  if (isJudging(call)) return true;
  if (isInstall(call)) return false;
  const head = headOf(call);
  // Code on the line mostly prints a fact or edits a file.
  const onlyTells =
    /^\S+ (?:(?:-[vV]|-?-?version|env|info|--info|--list-\w+|--dump-config|--print \S+)$|-E [a-z_]+ |-I?[cerp] [^]*[(;]|(?:-\S+ )*-\w*pe )/.test(
      line,
    );
  return (
    /^[\w$][\w.+:@${}-]*$/.test(call.program) &&
    !PLUMBING.test(call.program) &&
    !ONLY_LOOKS.test(line) &&
    !onlyTells &&
    (!isChore(head) || namesLinter(head))
  );
}
