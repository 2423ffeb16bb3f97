import assert from 'node:assert/strict';
import { withToolVariables } from '../../../src/backends/tool-variables';
import { diagnoseEnvironment } from '../../../src/checks/environment';
import { callsOf } from '../../../src/config/commands/calls';
import { dotnetTest } from '../../../src/ecosystems/dotnet/dotnet-test';
import { frameworksOf } from '../../../src/ecosystems/dotnet/frameworks';
import { rootAsItIsNow } from '../../../src/ecosystems/folder';
import { openWorkspace } from '../../../src/workspace/disk';
import { makeFolder } from '../../support/folders';
import { isManifest } from '../../../src/ecosystems/path-patterns';
import { isToolConfig, looksLikeTest } from '../../../src/guard/path-kinds';
import { counts, failure, placeOf, read, recording, replay } from '../checks/support';
import { commands, load } from '../config/projects';
import { checkFor, focusFor, statusOf } from './support';

const NAMING = '--logger "console;verbosity=normal"';
const IGNORING = { '.gitignore': '[Bb]in/\n[Oo]bj/\n' };
const XUNIT = '<Project><ItemGroup><PackageReference Include="xunit" /></ItemGroup></Project>';
const PROJECTS = { 'src/Shop/Shop.csproj': '<Project />', 'tests/A/A.csproj': XUNIT, 'tests/B/B.csproj': XUNIT };
const solution = (...names) =>
  names.map((name) => `Project("{F}") = "${name}", "tests\\${name}\\${name}.csproj", "{1}"\r\nEndProject\r\n`).join('');
const ON_PLATFORM = 'dotnet test --output Detailed --no-progress';
const WPF = '<PropertyGroup><UseWPF>true</UseWPF></PropertyGroup>';
const targeting = (frameworks) =>
  XUNIT.replace('<ItemGroup>', `<PropertyGroup><TargetFrameworks>${frameworks}</TargetFrameworks></PropertyGroup>$&`);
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
      assert.equal(await pinned({ test: { runner: 'Microsoft.Testing.Platform' } }), ON_PLATFORM);
    });

    it('takes an ignore rule for the folders of its projects', async () => {
      const { test } = await commands({ ...files, '.gitignore': 'tests/*/bin\ntests/*/obj\n' });
      assert.equal(test, `dotnet test ${NAMING}`);
    });

    it('starts the test projects by themselves when the solution cannot be loaded', async () => {
      const withPart = (path, text) =>
        targets({ [path]: text, 'Shop.sln': `${solution('A', 'B')}Project("{F}") = "App", "${path}", "{2}"` });
      const apart = ['tests/A dotnet test', 'tests/B dotnet test'];
      assert.deepEqual(await withPart('samples/App/App.csproj', targeting('net10.0-android')), apart);
      assert.deepEqual(await withPart('native/App.vcxproj', '<Project />'), apart);
    });

    (process.platform === 'win32' ? describe.skip : describe)('away from Windows', () => {
      const found = async (a, b, more = {}, options = { env: {} }) => {
        const projects = { 'tests/A/A.csproj': targeting(a), 'tests/B/B.csproj': targeting(b) };
        const { checks, leftOut } = await load({ ...files, ...IGNORING, ...projects, ...more }, options);
        const lines = checks.map(({ cwd, command }) => `${cwd} ${command.replaceAll(` ${NAMING}`, '')}`);
        return { checks, all: [...lines, ...leftOut.map(({ what, isTests }) => (isTests ? 'no green' : what))] };
      };

      it('runs each framework that can run, and names the others', async () => {
        const { checks, all } = await found('net48;net8.0;net10.0', 'net10.0;net8.0');
        assert.deepEqual(all, [
          '. dotnet test --framework net8.0 && dotnet test --framework net10.0',
          'the tests of Shop.sln on net48',
        ]);
        assert.equal(checks[0].focus.match(/ --filter \{tests\}/g).length, 2);
      });

      it('never names a framework to a project that lacks it', async () => {
        assert.deepEqual((await found('net472;net8.0', 'net10.0')).all, [
          'tests/A dotnet test --framework net8.0',
          'tests/B dotnet test',
          'the tests of tests/A/A.csproj on net472',
        ]);
        assert.deepEqual((await found('net10.0-windows', 'net10.0')).all, [
          'tests/B dotnet test',
          'the tests of tests/A/A.csproj on net10.0-windows',
        ]);
      });

      it('leaves out a framework whose runtime is missing, unless it is the only one', async () => {
        const home = makeFolder({ dotnet: '', 'shared/Microsoft.NETCore.App/10.0.3/a.dll': '' });
        const on = async (PATH, a, b) => (await found(a, b, {}, { env: { PATH } })).all;
        assert.deepEqual(await on(home, 'net8.0;net10.0', 'net10.0'), [
          '. dotnet test --framework net10.0',
          'the tests of Shop.sln on net8.0',
        ]);
        assert.deepEqual(await on(home, 'net8.0;net10.0', 'net8.0'), [
          'tests/A dotnet test --framework net10.0',
          'tests/B dotnet test',
          'the tests of tests/A/A.csproj on net8.0',
        ]);
        assert.deepEqual(await on('', 'netcoreapp2.0;net8.0', 'net8.0'), [
          '. dotnet test --framework net8.0',
          'the tests of Shop.sln on netcoreapp2.0',
        ]);
      });

      it('cannot be green where none can run', async () => {
        assert.deepEqual((await found('net48', 'net472')).all, ['no green', 'no green']);
      });

      it('lets a project for Windows be restored beside the tests', async () => {
        const more = {
          'src/App/App.csproj': targeting('net10.0-windows').replace(/<ItemGroup>.*<\/ItemGroup>/, WPF),
          'Shop.sln': `${solution('A', 'B')}Project("{F}") = "App", "src\\App\\App.csproj", "{2}"`,
        };
        assert.deepEqual((await found('net10.0', 'net10.0', more)).all, [
          '. dotnet test -p:EnableWindowsTargeting=true',
        ]);
      });
    });
  });

  describe("a project's frameworks", () => {
    const group = (inside, more = '') => `<Project>${more}<PropertyGroup>${inside}</PropertyGroup></Project>`;
    const list = (value, condition = '') => `<TargetFrameworks Condition="${condition}">${value}</TargetFrameworks>`;
    const of = async (files, platform = 'linux') =>
      frameworksOf('tests/A/A.csproj', rootAsItIsNow(await openWorkspace(makeFolder(files))), platform);

    it('follow the conditions on the system', async () => {
      for (const condition of [" '$(OS)' == 'Windows_NT' ", "$([MSBuild]::IsOSPlatform('Windows'))"]) {
        const files = { 'tests/A/A.csproj': group(list('net10.0') + list('$(TargetFrameworks);net48', condition)) };
        assert.deepEqual([await of(files), await of(files, 'win32')], [['net10.0'], ['net10.0', 'net48']]);
      }
    });

    it('are those for a current Visual Studio', async () => {
      const isUnset = "'$(TargetFrameworks)' == ''";
      const old = list('net462', `${isUnset} AND '$(VisualStudioVersion)' &lt; '17.0'`);
      assert.deepEqual(await of({ 'tests/A/A.csproj': group(old + list('net462;net8.0', isUnset)) }), [
        'net462',
        'net8.0',
      ]);
    });

    it('come from the files that it imports', async () => {
      const above = `<Import Project="$([MSBuild]::GetPathOfFileAbove('Directory.Build.props', '..'))" />`;
      const files = {
        'eng/Versions.props': group('<Current>net10.0</Current>'),
        'Directory.Build.props': group('', '<Import Project="$(MSBuildThisFileDirectory)eng\\Versions.props" />'),
        'tests/Directory.Build.props': group(list('net48;$(Current)'), above),
        'tests/A/A.csproj': group(`<!-- ${list('net6.0')} -->`),
      };
      assert.deepEqual(await of(files), ['net48', 'net10.0']);
    });

    it('are not guessed', async () => {
      assert.deepEqual(await of({ 'tests/A/A.csproj': group(list('net48;$(FromAPackage)')) }), []);
      assert.deepEqual(await of({ 'tests/A/A.csproj': group(list('net48') + list('net8.0', "Exists('x')")) }), []);
    });
  });

  it('knows tests and what steers them from sources', () => {
    const isProtected = (path) => looksLikeTest(path) || isToolConfig(path) || isManifest(path);
    const steering = ['a/A.csproj', 'A.sln', 'A.slnx', 'Directory.Build.props', 'NuGet.Config', 'ci.runsettings'];
    const tests = ['src/Shop.Tests/Facts.cs', 'src/Shop.UnitTests/Data.json', 'src/Shop.Tests.Common/Fake.cs'];
    const sources = ['src/Shop/Stock.cs', 'src/Shop.Latest/Stock.cs', 'src/Shop.Testing/Host.cs'];
    assert.deepEqual([...steering, ...tests, ...sources].filter(isProtected), [...steering, ...tests]);
  });

  for (const name of [
    'dotnet.named',
    'dotnet.plain',
    'dotnet.terminal',
    'testingPlatform.named',
    'testingPlatform.plain',
  ]) {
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
      if (name.endsWith('.named')) assert.equal(statusOf(result, 'Tax.Tests.TaxFacts.IsFree'), 'passed');
    });
  }

  it('focuses on methods, and never on a display name', async () => {
    const [result, focused] = [await replay('dotnet.named'), await replay('dotnet.focused')];
    assert.equal(await focusFor(result.check.command, result), focused.check.command);
    assert.deepEqual(focused.tests, counts(0, 2, 0));
    assert.equal(await focusFor('dotnet test', result, [{ ...result.failures[0], name: 'doubling' }]), undefined);
    assert.equal((await checkFor('dotnet test --filter Category=Unit')).focus, undefined);
  });

  describe('on Microsoft.Testing.Platform', () => {
    it('counts and names the tests of a green run', async () => {
      const result = await replay('testingPlatform.passing');
      assert.deepEqual([result.tests, statusOf(result, 'Tax.Tests.TaxFacts.IsFree')], [counts(1, 0, 0), 'passed']);
    });

    it('takes a crash for a failure to load', async () => {
      const [only, ...others] = (await replay('testingPlatform.crash')).failures;
      assert.deepEqual([only.kind, others], ['load', []]);
      assert.match(only.message, /out of coins/);
    });

    it('is given no filter', async () => {
      assert.equal(await focusFor('dotnet test', await replay('testingPlatform.plain')), undefined);
      assert.equal((await checkFor(ON_PLATFORM)).focus, undefined);
    });

    it('is read where MSBuild passes its output on', async () => {
      const { output, ...rest } = recording('testingPlatform.named');
      const own = output.replace(/^.*Running tests from .*\r\n/gm, '').replace(/(?<=^|\n)/g, '  ');
      const result = await read(`  Run tests: '/project/Shop.Tests.dll' [net10.0|x64]\r\n${own}`, rest);
      assert.deepEqual(result.tests, counts(2, 2, 1));
      assert.deepEqual(result.failures.map(placeOf), ['Shop.Tests/PriceFacts.cs:5', 'Shop.Tests/PriceFacts.cs:8']);
      assert.equal(withToolVariables({}).TestingPlatformCaptureOutput, 'false');
    });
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

  it('blames the machine for packages that cannot be fetched', async () => {
    const said = ['Unable to load the service index for source https://feed.invalid.', '  Name or service not known'];
    const output = said.map((it) => `/project/tests/A/A.csproj : error NU1301: ${it} [/project/Shop.sln]\n`).join('');
    const result = await read(output, { files: PROJECTS });
    assert.match((await diagnoseEnvironment(result.check, result, result.workspace)).message, /could not be restored/);
  });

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
    assert.deepEqual(await added('dotnet test --no-progress', platform), { args: ['--output', 'Detailed'] });
    assert.equal(await added('dotnet test --output Normal', platform), undefined);
  });

  it('speaks English', () =>
    assert.equal(withToolVariables({ DOTNET_CLI_UI_LANGUAGE: 'de' }).DOTNET_CLI_UI_LANGUAGE, 'en'));
});
