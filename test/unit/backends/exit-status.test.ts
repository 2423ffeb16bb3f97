import assert from 'node:assert/strict';
import { extendTail, resultOfExit } from '../../../src/backends/exit-status';
import { missingCommand } from '../../../src/checks/missing';
import { Places } from '../../../src/ecosystems/places';
import { openWorkspace } from '../../../src/workspace/disk';
import { makeFolder } from '../../support/folders';

const LONG = '  1) a failing test\n'.repeat(200);

describe('a program that Windows cannot find', () => {
  for (const [language, output] of Object.entries({
    German: 'Der Befehl "jest" ist entweder falsch geschrieben oder\r\nkonnte nicht gefunden werden.',
    French: "'jest' n\u2019est pas reconnu en tant que commande interne\r\nou externe",
    Spanish: '"jest" no se reconoce como un comando interno o externo,',
    'Italian, in an old code page': '"jest" non \ufffd riconosciuto come comando interno o esterno,',
    Russian: '"jest" не является внутренней или внешней\r\nкомандой',
    Japanese: "'jest' は、内部コマンドまたは外部コマンド、",
    PowerShell: '\x1b[91m    + CategoryInfo : ObjectNotFound: (jest:String) [], CommandNotFoundException',
    'PowerShell 7': "jest: \x1b[31;1mThe term 'jest' is not recognized as a name of a cmdlet",
  })) {
    it(`is named in ${language}`, async () => {
      assert.equal(resultOfExit(1, output, 'cmd').status, 'could-not-start');
      const workspace = await openWorkspace(makeFolder());
      const places = new Places(workspace, workspace.root, { cwd: '.', command: 'jest', pathMap: {} });
      const { message } = await missingCommand(output, places);
      assert.match(message, /^`jest` was not found/);
    });
  }
});

describe('reading an exit code', () => {
  for (const [what, code, output, shell, status] of [
    ['137 failing tests', 137, LONG, 'sh', 'failed'],
    ['a long run that the kernel killed', 137, `${LONG}Killed\n`, 'sh', 'killed'],
    ['a missing program after a long build', 127, `${LONG}sh: 1: jest: not found\n`, 'sh', 'could-not-start'],
    ['a missing program, in German', 127, 'sh: jest: Kommando nicht gefunden\n', 'sh', 'could-not-start'],
    ['a failure that prints "not found"', 1, 'Error: user not found\n', 'sh', 'failed'],
    ['exit 255', 255, '', 'sh', 'failed'],
    [
      'a program unknown to cmd',
      1,
      "'jest' is not recognized as an internal or external command,",
      'cmd',
      'could-not-start',
    ],
    ['127 from cmd', 127, '', 'cmd', 'failed'],
  ]) {
    it(`calls ${what} ${status}`, () => assert.equal(resultOfExit(code, extendTail('', output), shell).status, status));
  }
});
