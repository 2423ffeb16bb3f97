import { MergeRequests } from '@gitbeaker/rest';
import type { Forge, ForgeTarget, OpenRequest } from './forge';

/** GitLab has no draft field to set: the title's prefix makes one. */
const asDraft = (title: string): string => `Draft: ${title}`;
/** GitLab obeys a line such as "/merge" in a description, with the token's rights. */
const withoutQuickActions = (body: string): string => body.replace(/^(?=[^\S\n]*\/)/gm, '\u200b');

export function connect({ apiUrl, repo, token, head, base }: ForgeTarget): Forge {
  const requests = new MergeRequests({ host: apiUrl, token });
  const toRequest = (request: { iid: number; web_url: string; draft: boolean }): OpenRequest => ({
    number: request.iid,
    url: request.web_url,
    draft: request.draft,
  });
  return {
    gitUser: 'oauth2',
    async findOpen() {
      const open = await requests.all({ projectId: repo, state: 'opened', sourceBranch: head });
      // A fork can have a branch of the same name.
      return open.filter((request) => request.source_project_id === request.target_project_id).map(toRequest)[0];
    },
    async openDraft({ title, body }) {
      const options = { description: withoutQuickActions(body), removeSourceBranch: true };
      return toRequest(await requests.create(repo, head, base, asDraft(title), options));
    },
    async update({ number }, { title, body }) {
      await requests.edit(repo, number, { title: asDraft(title), description: withoutQuickActions(body) });
    },
  };
}
