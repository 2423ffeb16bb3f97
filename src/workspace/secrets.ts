const DATA = String.raw`(?:json|ya?ml|toml|ini|cfg|conf|properties|txt|xml|csv)`;

const SECRET_NAMES = [
  String.raw`\.env(?:[._-][^/]*)?|[^/]+\.env|\.envrc|\.flaskenv|\.dev\.vars`,
  String.raw`[^/]+\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfvars\.json|tfstate|tfstate\.backup)`,
  String.raw`id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]+)?`,
  String.raw`\.npmrc|\.pypirc|[._]netrc|\.pgpass|\.my\.cnf|\.htpasswd|\.git-credentials|\.s3cfg|\.vault-token|kubeconfig`,
  String.raw`\.secrets?|\.?(?:secrets?|credentials)(?:\.[\w-]+)?\.${DATA}`,
  String.raw`(?:service[_-]?account|client_secret)[^/]*\.json`,
  String.raw`\.docker/config\.json|\.kube/config|(?:\.ssh|\.aws|\.gnupg|\.secrets)/.+`,
];
const SECRET = new RegExp(`(?:^|/)(?:${SECRET_NAMES.join('|')})$`, 'i');
/** Templates, declarations, and source files that merely have such a name. */
const NOT_SECRET =
  /(?:^|\/)(?:example|sample|template)\.env$|[._-](?:example|sample|template|tpl|dist|defaults|schema)(?:\.\w+)?$|\.(?:[cm]?[jt]sx?|py|md)$/i;

/** Whether a variable holds a model's key, which no check and no git command is given. */
export function isModelKeyVariable(name: string): boolean {
  return /^(?:(?:ANTHROPIC|OPENAI)_(?:API_KEY|ADMIN_KEY|AUTH_TOKEN|CUSTOM_HEADERS|FOUNDRY_API_KEY)|AWS_BEARER_TOKEN_BEDROCK|FIX_UNTIL_GREEN_\w*KEY)$/i.test(
    name,
  );
}

/** Whether a file is of a kind that holds credentials. Its content never reaches a model or leaves the machine. */
export function isSecretPath(path: string): boolean {
  return SECRET.test(path) && !NOT_SECRET.test(path);
}
