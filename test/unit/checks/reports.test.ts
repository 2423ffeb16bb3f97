import assert from 'node:assert/strict';
import { coveragePaths, uncoveredLines } from '../../../src/checks/coverage';
import { runCheck } from '../../../src/checks/run-check';
import { writeFiles } from '../../support/folders';
import { requires } from '../../support/requires';
import { checkOf, counts, failure, placeOf, recording, site } from './support';

async function withReport(name: string, more = {}) {
  const { output, files } = recording(name);
  const made = await site({ ...files, ...more });
  writeFiles(made.workspace.root, { 'made.txt': output.replaceAll('/project', made.workspace.root) });
  return made;
}
const script = (code: string) => `node -e "${code}"`;
const writing = (folder, code = 1, more = '') =>
  script(
    `fs.mkdirSync('${folder}', { recursive: true }); fs.writeFileSync('${folder}/TEST-a.xml', fs.readFileSync('made.txt')); ${more} process.exit(${code})`,
  );

describe('JUnit reports', () => {
  for (const junit of ['out/deep/TEST-a.xml', 'out', 'out/**/TEST-*.xml']) {
    it(`reads ${junit} each time that it is written, and not when it is stale`, async () => {
      const { run } = await withReport('pytest.junit');
      for (let round = 0; round < 2; round++) {
        const result = await run({ junit, command: writing('out/deep') });
        assert.deepEqual(result.tests, counts(1, 4, 2));
        const euros = failure(result, 'tests.test_price.TestParse::test_euros');
        assert.deepEqual([placeOf(euros), euros.message], ['tests/test_price.py:17', 'ValueError: cannot parse 3 €']);
      }
      const stale = await run({ junit, command: 'exit 0' });
      assert.deepEqual([stale.tests, stale.failures], [null, []]);
    });
  }

  it("reads node:test's nested suites", async () => {
    const result = await (await withReport('node.junit')).run({ junit: 'out', command: writing('out') });
    assert.deepEqual(result.tests, counts(2, 3, 1));
    assert.equal(placeOf(failure(result, 'price > parse (text) > reads euros').frames[0]), 'src/price.js:3');
  });

  it("finds Gradle's reports unasked, and those of a task that was up to date", async () => {
    const passed = '<testsuite><testcase classname="shop.GoodTest" name="fine()"/></testsuite>';
    const { run } = await withReport('gradle.junit', { 'build/test-results/test/good.xml': passed });
    const result = await run({ command: writing('build/test-results/test') });
    assert.deepEqual(result.tests, counts(2, 3, 1));
    const five = failure(result, 'shop.PriceTest::five()');
    assert.equal(placeOf(five), 'src/test/java/shop/PriceTest.java:8');
    assert.match(five.message, /expected: <10> but was: <7>/);
    const command = script("console.log('3 actionable tasks: 3 up-to-date')");
    assert.deepEqual((await run({ command })).tests, counts(1, 0, 0));
  });

  it('masks a report, and does not believe one that was cut short', async () => {
    const xml =
      '<testsuite><testcase name="a"><failure><![CDATA[sent purple-monkey-77]]></failure></testcase></testsuite>';
    const { run } = await site({ '.env': 'PASSWORD=purple-monkey-77\n', 'made.txt': xml });
    assert.equal((await run({ junit: 'out', command: writing('out') })).failures[0].message, 'sent [masked]');
    const command = writing('out', 0, "fs.truncateSync('out/TEST-a.xml', 40);");
    assert.equal((await run({ junit: 'out', command })).tests, null);
  });

  const FAILING = '<testsuite><testcase name="é"><failure message="wrong"/></testcase></testsuite>';
  const nested = (depth) => `${'<testsuite>'.repeat(depth)}${FAILING}${'</testsuite>'.repeat(depth)}`;
  const passing = async (xml, fields = {}) =>
    (await site({ 'made.txt': xml })).run({ junit: 'out', command: writing('out', 0), ...fields });

  it('reads UTF-16 in either byte order, and deep nesting', async () => {
    const wide = () => Buffer.from(`\ufeff<?xml version="1.0" encoding="UTF-16"?>\r\n${FAILING}`, 'utf16le');
    for (const xml of [wide(), wide().swap16(), `\ufeff${FAILING}`, nested(900)]) {
      const { failures, unreadable } = await passing(xml);
      assert.deepEqual([failures.map(({ name }) => name), unreadable], [['é'], undefined]);
    }
  });

  const UNREADABLE = [
    ['is cut short', FAILING.slice(0, -5)],
    ['is empty', ''],
    ['is nested more than 1000 levels deep', nested(20_000)],
    ['has a DTD', `<?xml version="1.0"?><!-- a --><!DOCTYPE testsuite [<!ENTITY a "b">]>${FAILING}`],
  ];
  for (const [problem, xml] of UNREADABLE) {
    it(`names a report that ${problem}`, async () => {
      assert.match((await passing(xml)).unreadable.join(), new RegExp(`^The report out/TEST-a.xml ${problem}`));
    });
  }

  it('names the report that a passing full run owes, and no other', async () => {
    const owed = /"test" wrote no JUnit report to out;/;
    assert.match((await passing('<html/>')).unreadable.join(), owed);
    const { run, execution } = await site({ 'out/old.xml': '<testsuite' });
    assert.match((await run({ junit: 'out', command: 'exit 0' })).unreadable.join(), owed);
    assert.equal((await run({ junit: 'out', command: 'exit 1' })).unreadable, undefined);
    assert.equal((await run({ junit: 'out', command: 'exit 0', junitIsDetected: true })).unreadable, undefined);
    assert.equal((await runCheck(checkOf({ junit: 'out' }), execution, 'exit 0')).unreadable, undefined);
  });

  it('passes over XML of other kinds beside a report', async () => {
    const { run } = await site({ 'made.txt': FAILING, 'other.txt': '<!DOCTYPE coverage SYSTEM "c.dtd"><coverage/>' });
    const command = writing('out', 0, "fs.writeFileSync('out/c.xml', fs.readFileSync('other.txt'));");
    const { tests, unreadable } = await run({ junit: 'out', command });
    assert.deepEqual([tests, unreadable], [counts(0, 1, 0), undefined]);
  });

  describe('on a machine with its own copy of the files', () => {
    requires("find . -maxdepth 0 -printf ''");
    it('lists them with a command', async () => {
      const { execution } = await withReport('pytest.junit');
      const remote = { ...execution, backend: { ...execution.backend, ownCopy: true } };
      const run = (command) => runCheck(checkOf({ junit: 'out/*.xml', command }), remote);
      assert.deepEqual((await run(writing('out'))).tests, counts(1, 4, 2));
      assert.equal((await run('exit 0')).tests, null);
    });
  });
});

describe('lcov reports', () => {
  const change = { path: 'api/a.js', before: Buffer.from('1\n2\n'), after: Buffer.from('1\nb\nc\nd\n2\n') };
  const record = (source, hits) => `SF:${source}\r\n${hits.map((it) => `DA:${it}\r\n`).join('')}end_of_record\r\n`;

  it('lists changed lines that no check ran, from fresh reports only', async () => {
    const { execution, workspace } = await site();
    const { backend } = execution;
    const checks = [checkOf({ cwd: 'api' }), checkOf({ lcov: 'all.info' })];
    const since = await backend.hash(coveragePaths(checks));
    writeFiles(workspace.root, {
      'api/coverage/lcov.info': record('a.js', ['1,0', '2,0', '3,0']),
      'all.info': record(`${backend.root}/api/a.js`, ['2,4', '3,0']) + record('a.js', ['3,9']),
    });
    assert.deepEqual(await uncoveredLines(checks, [change], backend, since), [{ path: 'api/a.js', lines: [3] }]);
    assert.deepEqual(await uncoveredLines(checks, [change], backend, await backend.hash(coveragePaths(checks))), []);
  });
});
