/** A model's id as its maker writes it, without what gateways and clouds add: a vendor, a region, a date or a version. */
export function plainId(model: string): string {
  const id = model
    .toLowerCase()
    .replace(/^.*\//, '')
    .replace(/^(?:[\w-]+\.)?(?:anthropic|openai)\./, '')
    .replace(/[:@[].*$/, '')
    .replace(/-v\d+$/, '')
    .replace(/-(\d{8}|\d{4}-\d\d-\d\d|latest)$/, '');
  return id.startsWith('claude-')
    ? id.replaceAll('.', '-').replace(/^claude-(\d[\d-]*)-([a-z]+)$/, 'claude-$2-$1')
    : id;
}

/** Nobody runs these themselves, so a local server that offers one is a gateway. */
export const isHostedOnly = (model: string): boolean => /^(claude-[a-z]+-\d|gpt-[4-9]|gemini-\d)/.test(plainId(model));
