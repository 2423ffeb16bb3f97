import type { VNode } from 'preact';
import type { ReviewProgress } from '../../events/panel';
import type { Finding } from '../../events/patches';
import { Button, FileLink, Icon } from '../controls';
import { TextBox } from '../fields';
import { send, useKept } from '../host';
import { Sentence } from '../markdown';

const MODIFIER = /Mac/.test(navigator.userAgent) ? '⌃⌘' : 'Alt+';

/** The patch that waits for the user, as a whole. */
export function Review({
  patchId,
  textKey,
  progress,
}: {
  patchId: string;
  textKey: string;
  progress?: ReviewProgress;
}): VNode {
  const [isRejecting, setRejecting] = useKept(`run/rejecting/${patchId}`, false);
  const [reason, setReason] = useKept(textKey, '');
  if (isRejecting) {
    const reject = (): void => {
      send({ type: 'reject-patch', patchId, reason: reason.trim() });
      setReason(undefined);
    };
    return (
      <section class="request" aria-label="Review" tabIndex={-1}>
        <TextBox
          label="Reason for rejecting"
          placeholder="Tell the model why (optional)"
          value={reason}
          onChange={setReason}
          onSubmit={reject}
          onEscape={() => setRejecting(false)}
          takesFocus
        />
        <div class="buttons">
          <Button look="primary" does={reject}>
            Reject Patch
          </Button>
          <Button does={() => setRejecting(false)}>Back</Button>
        </div>
      </section>
    );
  }
  const { open = 1, accepted = 0, rejected = 0, isReady = false, objections = [] } = progress ?? {};
  if (objections.length)
    return <Objections {...{ patchId, objections, isReady }} onReject={() => setRejecting(true)} />;
  const decided = [accepted && `${accepted} accepted`, rejected && `${rejected} rejected`].filter(Boolean);
  return (
    <section class="request" aria-label="Review" tabIndex={-1}>
      <small role="status">
        {decided.length
          ? `${decided.join(', ')}, ${open} to decide`
          : `In the diff, ${MODIFIER}Y accepts a change and ${MODIFIER}X rejects it.`}
      </small>
      <div class="buttons">
        <Button look="primary" icon="check" disabled={!isReady} does={{ type: 'accept-patch', patchId }}>
          {open > 1 ? `Accept ${decided.length ? 'the Other' : 'All'} ${open}` : 'Accept'}
        </Button>
        <Button icon="close" does={() => setRejecting(true)}>
          Reject…
        </Button>
      </div>
      <div class="inline spread">
        <OpenDiff />
        <Button
          look="link"
          title="A warning still stops for you"
          disabled={!isReady}
          does={{ type: 'accept-patch', patchId, restOfRun: true }}
        >
          Accept the rest of this run
        </Button>
      </div>
    </section>
  );
}

function Objections(props: { patchId: string; objections: Finding[]; isReady: boolean; onReject: () => void }): VNode {
  const { patchId, objections, isReady, onReject } = props;
  return (
    <section class="request" aria-label="Review" tabIndex={-1}>
      <div class="objections" role="alert">
        <p class="marked">
          <Icon icon="comment-discussion" tone="warning" />
          <b>The second reader objects</b>
        </p>
        {objections.map(({ message, path, line }) => (
          <p class="plain">
            <Sentence text={message} /> {path && <FileLink path={path} line={line} />}
          </p>
        ))}
      </div>
      <div class="buttons">
        <Button look="primary" disabled={!isReady} does={{ type: 'send-back', patchId }}>
          Send Back
        </Button>
        <Button disabled={!isReady} does={{ type: 'accept-patch', patchId, overruled: objections.map(({ id }) => id) }}>
          Accept Anyway
        </Button>
      </div>
      <div class="inline spread">
        <OpenDiff />
        <Button look="link" does={onReject}>
          Reject with a reason…
        </Button>
      </div>
    </section>
  );
}

function OpenDiff(): VNode {
  return (
    <Button look="link" title="Decide change by change, or edit the patch" does={{ type: 'open-review' }}>
      Open diff
    </Button>
  );
}
