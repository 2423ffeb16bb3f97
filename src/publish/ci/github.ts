import { Octokit } from '@octokit/rest';
import type { Forge, ForgeTarget, OpenRequest } from './forge';

export function connect({ apiUrl, repo: fullName, token, head, base }: ForgeTarget): Forge {
  const { pulls } = new Octokit({ auth: token, baseUrl: apiUrl, userAgent: 'fix-until-green' }).rest;
  const [owner = '', repo = ''] = fullName.split('/');
  const toRequest = (pull: { number: number; html_url: string; draft?: boolean }): OpenRequest => ({
    number: pull.number,
    url: pull.html_url,
    draft: pull.draft === true,
  });
  return {
    gitUser: 'x-access-token',
    async findOpen() {
      const { data } = await pulls.list({ owner, repo, state: 'open', head: `${owner}:${head}` });
      return data.map(toRequest)[0];
    },
    async openDraft(text) {
      return toRequest((await pulls.create({ owner, repo, head, base, draft: true, ...text })).data);
    },
    async update({ number }, text) {
      await pulls.update({ owner, repo, pull_number: number, ...text });
    },
  };
}
