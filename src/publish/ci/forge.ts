export interface OpenRequest {
  number: number;
  url: string;
  draft: boolean;
}

export interface RequestText {
  title: string;
  body: string;
}

/** The pull or merge requests from one branch into another. It cannot merge, by design. */
export interface Forge {
  /** The name that goes with the token in git's basic authentication. */
  readonly gitUser: string;
  findOpen(): Promise<OpenRequest | undefined>;
  openDraft(text: RequestText): Promise<OpenRequest>;
  update(request: OpenRequest, text: RequestText): Promise<void>;
}

export interface ForgeTarget {
  apiUrl?: string;
  repo: string;
  token: string;
  head: string;
  base: string;
}
