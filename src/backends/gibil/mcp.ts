import { homedir } from 'node:os';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { messageOf, UserError } from '../../events/errors';
import { gibilEnvironment } from './cli';

export const CALL_TIMEOUT_MS = 180_000;
const NEEDED = { vm_bash: ['server', 'background'], vm_write: ['server'] };
const UPGRADE = 'Upgrade gibil to 0.3.3 or later.';

/** The tools of `gibil mcp`. The process is started at need, and again after `close`. */
export class GibilTools {
  private client?: Promise<Client>;

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  /** Without `server` gibil picks a VM by itself, which could be one of the user's own. */
  async checkVersion(): Promise<void> {
    const { tools } = await this.connect()
      .then((client) => client.listTools())
      .catch((error: unknown) => {
        throw new UserError(`\`gibil mcp\` did not answer (${messageOf(error)}). ${UPGRADE}`);
      });
    for (const [name, inputs] of Object.entries(NEEDED)) {
      const properties = tools.find((tool) => tool.name === name)?.inputSchema.properties ?? {};
      const missing = inputs.find((input) => !(input in properties));
      if (missing) throw new UserError(`This gibil is too old: its ${name} tool takes no \`${missing}\`. ${UPGRADE}`);
    }
  }

  /** The whole reply as JSON text, since its shape differs between versions. */
  async call(name: keyof typeof NEEDED, input: Record<string, unknown>): Promise<string> {
    const client = await this.connect();
    const reply = await client.callTool({ name, arguments: input }, undefined, { timeout: CALL_TIMEOUT_MS + 10_000 });
    if (!reply.isError) return JSON.stringify(reply);
    throw new Error((reply.content as { text?: string }[]).map((part) => part.text).join(' '));
  }

  async close(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    await client?.then((open) => open.close()).catch(() => undefined);
  }

  private connect(): Promise<Client> {
    if (this.client) return this.client;
    const client = new Client({ name: 'fix-until-green', version: '1' });
    const env = gibilEnvironment(this.env);
    const transport = new StdioClientTransport({
      command: 'gibil',
      args: ['mcp'],
      env,
      cwd: homedir(),
      stderr: 'ignore',
    });
    const connected = client.connect(transport).then(() => client);
    client.onclose = () => {
      if (this.client === connected) this.client = undefined;
    };
    return (this.client = connected);
  }
}
