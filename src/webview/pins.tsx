import type { VNode } from 'preact';
import type { LineRange } from '../events/messages';
import type { PanelSetup } from '../events/panel';
import { Button, Icon, IconButton } from './controls';
import { formatRanges, formatTokens } from './labels';

const withRange = (path: string, range?: LineRange): string => (range ? `${path}:${formatRanges([range])}` : path);

/** The pins as they are now, which the user can change. */
export function Pins({ pins, offersMore }: { pins: PanelSetup['pins']; offersMore?: boolean }): VNode {
  return (
    <ul class="chips" aria-label="Pins">
      {pins.map((pin) => (
        <Chip key={pin.id} {...pin} />
      ))}
      {offersMore && (
        <li class="chip add">
          <Button look="quiet" icon="pin" title="Pinned files are always sent to the model" does={{ type: 'add-pin' }}>
            Pin files…
          </Button>
        </li>
      )}
    </ul>
  );
}

function Chip({ id, path, range, tokens, isFolder, fromConfig, problem, warning }: PanelSetup['pins'][number]): VNode {
  const place = withRange(path, range);
  const trouble = problem ? `Not sent: ${problem}` : warning;
  return (
    <li class={trouble ? 'chip troubled' : 'chip'}>
      {trouble ? <Icon icon="warning" tone="warning" /> : <Icon icon={isFolder ? 'folder' : 'file'} />}
      <Button look="quiet" title={place} does={{ type: 'open-file', path, line: range?.start }}>
        {withRange(path.slice(path.lastIndexOf('/') + 1), range)}
      </Button>
      {!problem && <small title={`About ${tokens} tokens`}>~{formatTokens(tokens)}</small>}
      {fromConfig ? (
        <span class="codicon codicon-lock muted" role="img" title="Pinned in .fix-until-green.json" />
      ) : (
        <IconButton icon="close" label={`Unpin ${place}`} does={{ type: 'remove-pin', id }} />
      )}
      {trouble && <p class="muted">{trouble}</p>}
    </li>
  );
}
