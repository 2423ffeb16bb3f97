// Maven's `test` phase stops short of the integration tests, which in some projects are most of the suite.
import type { Candidate } from '../detection';
import type { Folder } from '../folder';
import { textOfWorkflows } from '../shared/workflows';

const TEST_FILE = /(?:^|\/)src\/test\/.*(?:\/IT[A-Z]\w*|[a-z\d]IT(?:Case)?)\.(?:java|kt|groovy)$/;
const IS_BOUND = /maven-failsafe-plugin(?:(?!<\/plugin>)[^])*<goal>integration-test</;
/** Called by themselves, the goals get none of this. */
const NEEDS_LIFECYCLE =
  /<modules>|pre-integration-test|maven-failsafe-plugin(?:(?!<\/plugin>)[^])*<execution>(?:(?!<\/execution>)[^])*<configuration>/;
const REACHES_OUT = /"jdbc:|getenv\(|getProperty\(|testcontainers|"[^"\n]*localhost:\d|ProcessBuilder|"target\//;
const STARTS_SERVERS = /^ +services:|\bdocker\b/m;
const VERIFIES = /\bmvnw? (?!.*-D(?:skip(?:IT|Test)s|maven\.test\.skip))(?:.* )?(?:verify|install)\b/;
const MOST_READ = 100;

/** They run if CI runs them and they show no need of anything outside the project. Otherwise they are named. */
export async function integrationTests(folder: Folder, maven: string, poms: string): Promise<Candidate[]> {
  const files = (await folder.ownFiles()).filter((file) => TEST_FILE.test(file));
  const usual = poms.replace(/<(profiles|pluginManagement)>[^]*?<\/\1>/g, '');
  if (!files.length || !IS_BOUND.test(usual)) return [];
  const needsLifecycle = NEEDS_LIFECYCLE.test(usual);
  const goals = needsLifecycle ? 'verify' : 'test-compile failsafe:integration-test failsafe:verify';
  const check: Candidate = {
    name: 'integration',
    kind: 'test',
    command: `${maven} ${goals}`,
    junit: '**/target/failsafe-reports/TEST-*.xml',
    when: 'final',
    buildTool: 'maven',
  };
  const isPlain = !needsLifecycle && files.length <= MOST_READ && !REACHES_OUT.test(await folder.text(...files));
  const ci = await textOfWorkflows(folder.root);
  if (isPlain && VERIFIES.test(ci) && !STARTS_SERVERS.test(ci)) return [check];
  const phase = needsLifecycle ? "Maven's `verify` phase, with its other checks and " : '';
  const what = `${phase}integration tests such as ${folder.at(files[0]!).path}`;
  return [
    {
      ...check,
      optional: true,
      leftOut: { what, reason: 'They may need a packaged jar, or servers.', isTests: false },
    },
  ];
}
