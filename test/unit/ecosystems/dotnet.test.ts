import assert from 'node:assert/strict';
import { uncached } from '../../../src/backends/uncached';
import { callsOf } from '../../../src/config/commands/calls';
import { dotnetTest } from '../../../src/ecosystems/dotnet/dotnet-test';
import { rootAsItIsNow } from '../../../src/ecosystems/folder';
import { openWorkspace } from '../../../src/workspace/disk';
import { makeFolder } from '../../support/folders';
import { isManifest } from '../../../src/ecosystems/path-patterns';
import { isToolConfig, looksLikeTest } from '../../../src/guard/path-kinds';
import { counts, failure, placeOf, replay } from '../checks/support';
import { commands, load } from '../config/projects';
import { checkFor, focusFor, statusOf } from './support';

const NAMING = '--tl:off --logger "console;verbosity=normal"';
const IGNORING = { '.gitignore': '[Bb]in/\n[Oo]bj/\n' };
const XUNIT = '<Project><ItemGroup><PackageReference Include="xunit" /></ItemGroup></Project>';
const PROJECTS = { 'src/Shop/Shop.csproj': '<Project />', 'tests/A/A.csproj': XUNIT, 'tests/B/B.csproj': XUNIT };
const solution = (...names) =>
  names.map((name) => `Project("{F}") = "${name}", "tests\\${name}\\${name}.csproj", "{1}"\r\nEndProject\r\n`).join('');
const targets = async (files) =>
  (await load({ ...IGNORING, ...PROJECTS, ...files })).checks.map(
    ({ cwd, command }) => `${cwd} ${command.split(' --')[0]}`,
  );

describe('.NET', () => {
  describe('detection', () => {
    const files = { ...PROJECTS, 'Shop.sln': solution('A', 'B') };

    it('builds in place only where git ignores bin/ and obj/', async () => {
      assert.deepEqual(await commands({ ...files, ...IGNORING }), { test: `dotnet test ${NAMING}` });
      assert.deepEqual(await commands({ ...files, '.gitignore': 'bin/\n' }), {
        test: `dotnet test ${NAMING} --artifacts-path "$FIX_UNTIL_GREEN_SCRATCH/dotnet"`,
      });
    });

    it('runs each test project once', async () => {
      assert.deepEqual(await targets({ 'A.sln': solution('A'), 'Whole.sln': solution('A', 'B') }), [
        '. dotnet test Whole.sln',
      ]);
      assert.deepEqual(await targets({ 'A.sln': solution('A') }), ['. dotnet test', 'tests/B dotnet test']);
      assert.deepEqual(await targets({ 'samples/C/C.csproj': XUNIT }), ['tests/A dotnet test', 'tests/B dotnet test']);
    });

    it("takes CI's test step for its own, and never runs one that builds nothing", async () => {
      const ci = {
        '.github/workflows/ci.yml': 'on: push\njobs:\n  a:\n    steps:\n      - run: dotnet test --no-build\n',
      };
      assert.deepEqual(await targets({ ...files, ...ci }), ['. dotnet test']);
      assert.deepEqual(await commands(ci), {});
    });

    it('keeps to the SDK and the runner that global.json names', async () => {
      const pinned = async (settings) =>
        (await commands({ ...files, ...IGNORING, 'global.json': JSON.stringify(settings) })).test;
      assert.equal(await pinned({ sdk: { version: '6.0.400' } }), 'dotnet test --logger "console;verbosity=normal"');
      assert.equal(await pinned({ test: { runner: 'Microsoft.Testing.Platform' } }), 'dotnet test');
    });
  });

  it('knows tests and what steers them from sources', () => {
    const isProtected = (path) => looksLikeTest(path) || isToolConfig(path) || isManifest(path);
    const steering = ['a/A.csproj', 'A.sln', 'A.slnx', 'Directory.Build.props', 'NuGet.Config', 'ci.runsettings'];
    const tests = ['src/Shop.Tests/Facts.cs', 'src/Shop.UnitTests/Data.json', 'src/Shop.Tests.Common/Fake.cs'];
    const sources = ['src/Shop/Stock.cs', 'src/Shop.Latest/Stock.cs', 'src/Shop.Testing/Host.cs'];
    assert.deepEqual([...steering, ...tests, ...sources].filter(isProtected), [...steering, ...tests]);
  });

  for (const name of ['dotnet.named', 'dotnet.plain', 'dotnet.terminal']) {
    it(`${name}: adds up the projects, and places each failure`, async () => {
      const result = await replay(name);
      assert.deepEqual([result.tests, result.failures.length], [counts(2, 2, 1), 2]);
      const five = failure(result, 'Shop.Tests.PriceFacts.DoublesFive');
      assert.deepEqual(
        [placeOf(five), five.message],
        ['Shop.Tests/PriceFacts.cs:5', 'Values differ\nExpected: 10\nActual:   7'],
      );
      const reads = failure(result, 'Shop.Tests.PriceFacts.Reads(text: "3.5 €")');
      assert.deepEqual([reads, ...reads.frames].map(placeOf), [
        'Shop.Tests/PriceFacts.cs:8',
        'Shop/Price.cs:4',
        'Shop.Tests/PriceFacts.cs:8',
      ]);
      if (name === 'dotnet.named') assert.equal(statusOf(result, 'Tax.Tests.TaxFacts.IsFree'), 'passed');
    });
  }

  it('focuses on methods, and never on a display name', async () => {
    const [result, focused] = [await replay('dotnet.named'), await replay('dotnet.focused')];
    assert.equal(await focusFor(`dotnet test ${NAMING}`, result), focused.check.command);
    assert.deepEqual(focused.tests, counts(0, 2, 0));
    assert.equal(await focusFor('dotnet test', result, [{ ...result.failures[0], name: 'doubling' }]), undefined);
    assert.equal((await checkFor('dotnet test --filter Category=Unit')).focus, undefined);
  });

  it('takes a crashed test host for a failure to load', async () => {
    const [only, ...others] = (await replay('dotnet.crash')).failures;
    assert.deepEqual([only.kind, others], ['load', []]);
    assert.match(only.message, /Stack overflow/);
  });

  for (const name of ['dotnet.broken', 'dotnet.build']) {
    it(`${name}: reads a compile error once`, async () => {
      const [only, ...others] = (await replay(name)).failures;
      assert.deepEqual([only.kind, only.rule, placeOf(only), others], ['load', 'CS0103', 'Shop/Price.cs:3', []]);
      assert.equal(only.message, "The name 'count' does not exist in the current context");
    });
  }

  it('reads and fixes what dotnet format finds', async () => {
    const { failures, check } = await replay('dotnet.format', { kind: 'lint' });
    assert.deepEqual(
      [failures.length, failures[0].kind, placeOf(failures[0])],
      [4, 'diagnostic', 'Tax.Tests/TaxFacts.cs:2'],
    );
    assert.equal((await checkFor(check.command, 'lint')).fix, 'dotnet format whitespace Tax.Tests');
  });
});

describe('dotnet test as the user typed it', () => {
  const added = async (command: string, files = {}) => {
    const root = rootAsItIsNow(await openWorkspace(makeFolder(files)));
    const [call] = await callsOf(command, root);
    return dotnetTest.report.ask(call, 'unused', () => Promise.resolve(''), true);
  };

  it('is asked to name its tests, where it takes the option', async () => {
    assert.deepEqual(await added('dotnet test -v q'), { args: ['--logger', 'console;verbosity=normal'] });
    assert.equal(await added('dotnet test -l "console;verbosity=detailed"'), undefined);
    const platform = { 'global.json': '{ "test": { "runner": "Microsoft.Testing.Platform" } }' };
    assert.equal(await added('dotnet test', platform), undefined);
  });

  it('speaks English', () => assert.equal(uncached({ DOTNET_CLI_UI_LANGUAGE: 'de' }).DOTNET_CLI_UI_LANGUAGE, 'en'));
});
