// Servers are never started here, so the user and the check are told of those that CI starts for the tests.
import type { Folder } from '../../../ecosystems/folder';
import { isMarker } from '../../../ecosystems/markers';
import type { LeftOut } from '../../../events/checks';
import { groupBy } from '../../../events/group-by';
import { listOf } from '../../../events/wording';
import { END_TO_END } from '../../commands/same-calls';
import { KNOWN_SERVERS, portsIn } from '../../servers';
import type { Entry } from '../merge/entry';
import { isSqlite } from '../merge/variables';
import { SERVICES, type Step, withGaps } from '../read/step';

const MIGRATES = /\bmigrat|\bdb:(?:create|setup|schema|prepare)/i;
const LEADS_TO_SERVER = /CONNECTION|DSN|(?:DB|DATABASE|REDIS|MONGO|SQL)\w*_(?:UR[LI]|HOST)$/i;
const MOST_NAMED = 4;
const MOST_VARIABLES = 8;

export const servicesOf = ({ origin }: Pick<Step, 'origin'>): string =>
  `the services that ${origin} starts for the tests`;

/** `served` are the steps that run the entry's tests beside servers, and `before` those that lead up to the first. */
export async function noteServers(
  entry: Entry,
  served: readonly Step[],
  before: readonly Step[],
  root: Folder,
): Promise<LeftOut> {
  const { origin, startedBy = [] } =
    served.find((step) => !END_TO_END.test(`${step.origin} ${step.job}`)) ?? served[0]!;
  const text = served.map(({ services }) => services).join('\n');
  const known = KNOWN_SERVERS.filter(({ sign }) => sign.test(text));
  const what = servicesOf({ origin });
  const usesSqlite = Object.values(entry.check.env ?? {}).some(isSqlite);
  if (usesSqlite && known.length > 0 && known.every(({ name }) => name.includes('SQL')))
    return { what, reason: 'Here the tests use SQLite, as some of its runs do.' };

  // A program that is started in the background is seldom told its port, but the tests are.
  const folder = root.at(entry.check.cwd);
  const settings = startedBy.some((it) => it.endsWith('&')) ? (await folder.names()).filter((it) => isMarker(it)) : [];
  const ports = [
    ...new Set([...known.map(({ port }) => port), ...portsIn(`${text}\n${await folder.text(...settings)}`)]),
  ];

  const names = listOf(
    known.map(({ name }) => name),
    MOST_NAMED,
  );
  // A matrix gives one command several forms.
  const firsts = [...groupBy(startedBy, (command) => command.split(' ', 2).join()).values()];
  const commands = listOf(firsts.map(([command = '']) => `\`${withGaps(command)}\``));
  const isStarted = known.map(({ sign }) => sign.test(startedBy.join('\n')));
  const isPart = isStarted.includes(false) && (isStarted.includes(true) || startedBy.every((it) => it.endsWith('&')));
  const migration = before.find(({ needs, title, line }) => needs === SERVICES && MIGRATES.test(`${title} ${line}`));
  const where = migration?.cwd === '.' ? '' : ` in ${migration?.cwd}`;
  const then = migration ? `, and then run \`${withGaps(migration.line)}\`${where}` : '';
  const start = `Start ${names || 'the servers'} as ${origin} does${commands && `, ${isPart ? 'in part ' : ''}with ${commands}`}${then}`;
  const addresses = (served[0]!.variables ?? []).flatMap(([name]) => (LEADS_TO_SERVER.test(name) ? name : []));
  const advice = addresses.length ? `${start}. Set ${listOf(addresses, MOST_VARIABLES)} as it does too` : start;
  if (ports.length) entry.check = { ...entry.check, asInCi: { servers: { ports, advice } } };
  const sentences = [
    `${advice}.`,
    ports.length > 0 && 'If tests fail because a server does not answer, the run says so before it asks the model.',
    known.length > 0 && 'Tests may clear the data that they find there.',
  ];
  return { what, reason: sentences.filter(Boolean).join(' ') };
}
