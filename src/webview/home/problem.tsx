import type { VNode } from 'preact';
import type { PanelIntent, PanelSetup } from '../../events/panel';
import { Button } from '../controls';
import { Sentence } from '../markdown';

type ProblemProps = NonNullable<PanelSetup['problem']>;

const NEXT_STEPS: Record<ProblemProps['kind'], { label: string; intent: PanelIntent }> = {
  'no-folder': { label: 'Open Folder', intent: { type: 'open-folder' } },
  untrusted: { label: 'Manage Workspace Trust', intent: { type: 'manage-trust' } },
  'no-checks': { label: 'Configure Checks', intent: { type: 'configure-checks' } },
  'bad-config': { label: 'Open Configuration', intent: { type: 'configure-checks' } },
};

export function Problem({ kind, text }: ProblemProps): VNode {
  const { label, intent } = NEXT_STEPS[kind];
  return (
    <>
      <p class="plain" role="alert">
        <Sentence text={text} />
      </p>
      <Button look="primary" does={intent}>
        {label}
      </Button>
    </>
  );
}
