import type { ProviderName } from '../events/events';

interface Provider {
  owner: string;
  /** Undefined where each customer has an address of their own. */
  endpoint?: string;
  /** The origins that are the provider's own, and so take its credentials. */
  origins?: RegExp;
  model: string;
  keyVariable: string;
  /** It finds credentials as the cloud's own tools do, and so needs no key. */
  signsIn?: boolean;
}

export type HttpProvider = Exclude<ProviderName, 'vscode'>;

const CLAUDE = 'claude-sonnet-5-6';

export const awsRegion = (): string => process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || 'us-east-1';
export const googleRegion = (): string => process.env.CLOUD_ML_REGION || 'global';

export const PROVIDERS: Record<HttpProvider, Provider> = {
  anthropic: {
    owner: 'Anthropic',
    endpoint: 'https://api.anthropic.com',
    origins: /^https:\/\/api\.anthropic\.com$/,
    model: CLAUDE,
    keyVariable: 'ANTHROPIC_API_KEY',
  },
  openai: {
    owner: 'OpenAI',
    endpoint: 'https://api.openai.com/v1',
    // OpenAI has hosts for regions, which take the same keys.
    origins: /^https:\/\/([\w-]+\.)?api\.openai\.com$/,
    model: 'gpt-6.1-sol',
    keyVariable: 'OPENAI_API_KEY',
  },
  bedrock: {
    owner: 'Amazon Bedrock',
    get endpoint() {
      return `https://bedrock-runtime.${awsRegion()}.amazonaws.com`;
    },
    origins: /^https:\/\/bedrock-runtime(-fips)?\.[a-z]{2}(-[a-z]+)+-\d+\.amazonaws\.com$/,
    model: `global.anthropic.${CLAUDE}`,
    keyVariable: 'AWS_BEARER_TOKEN_BEDROCK',
    signsIn: true,
  },
  vertex: {
    owner: 'Vertex AI',
    get endpoint() {
      const region = googleRegion();
      if (region === 'us' || region === 'eu') return `https://aiplatform.${region}.rep.googleapis.com/v1`;
      return `https://${region === 'global' ? '' : `${region}-`}aiplatform.googleapis.com/v1`;
    },
    origins: /^https:\/\/([\w-]+-)?aiplatform(\.\w+\.rep)?\.googleapis\.com$/,
    model: CLAUDE,
    // Google names no variable for an access token.
    keyVariable: 'FIX_UNTIL_GREEN_VERTEX_KEY',
    signsIn: true,
  },
  foundry: { owner: 'Microsoft Foundry', model: CLAUDE, keyVariable: 'ANTHROPIC_FOUNDRY_API_KEY' },
};
