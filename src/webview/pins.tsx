import type { VNode } from 'preact';
import type { Pin } from '../events/messages';
import type { PanelSetup } from '../events/panel';
import { Button, Icon, IconButton } from './controls';
import { formatRanges, formatTokens } from './labels';

const withRange = (path: string, { range }: Pin): string => (range ? `${path}:${formatRanges([range])}` : path);

/** The pins as they are now, which the user can change. */
export function Pins({ pins, offersMore }: { pins: PanelSetup['pins']; offersMore?: boolean }): VNode {
  return (
    <ul class="chips" aria-label="Pins">
      {pins.map(({ path, range, tokens, isFolder, fromConfig }) => (
        <li class="chip" key={withRange(path, { path, range })}>
          <Icon icon={isFolder ? 'folder' : 'file'} />
          <PinName pin={{ path, range }} opens={!isFolder} />
          <small title={`About ${tokens} tokens`}>~{formatTokens(tokens)}</small>
          {fromConfig ? (
            <span class="codicon codicon-lock muted" role="img" title="Pinned in .fix-until-green.json" />
          ) : (
            <IconButton
              icon="close"
              label={`Unpin ${withRange(path, { path, range })}`}
              does={{ type: 'remove-pin', pin: { path, range } }}
            />
          )}
        </li>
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

/** The pins that a past run started with. */
export function PastPins({ pins }: { pins: readonly Pin[] }): VNode {
  return (
    <ul class="chips" aria-label="Pins">
      {pins.map((pin) => (
        <li class="chip">
          <Icon icon="pin" />
          <PinName pin={pin} opens={false} />
        </li>
      ))}
    </ul>
  );
}

function PinName({ pin, opens }: { pin: Pin; opens: boolean }): VNode {
  const name = withRange(pin.path.slice(pin.path.lastIndexOf('/') + 1), pin);
  const title = withRange(pin.path, pin);
  if (!opens) {
    return (
      <span class="clipped" title={title}>
        {name}
      </span>
    );
  }
  return (
    <Button look="quiet" title={title} does={{ type: 'open-file', path: pin.path, line: pin.range?.start }}>
      {name}
    </Button>
  );
}
