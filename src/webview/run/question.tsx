import type { VNode } from 'preact';
import type { Answer, Question } from '../../events/questions';
import type { EntryOf } from '../../events/timeline';
import { Button } from '../controls';
import { TextBox } from '../fields';
import { send, useKept } from '../host';
import { Markdown, Sentence } from '../markdown';
import { Step } from './step';
import { Ticks } from './ticks';

const SHORT_LABEL = 14;

/** A question on the timeline. While it waits it is in the dock instead. */
export function AskedQuestion({ entry, live }: { entry: EntryOf<'question-asked'>; live: boolean }): VNode | null {
  const { question, answer } = entry;
  const isSkipped = question.kind === 'text' && question.isOptional && answer?.join('') === '';
  if ((live && !answer) || isSkipped) return null;
  return (
    <Step icon="question" tone="muted">
      <QuestionText question={question} />
      {question.command && <CommandLine line={question.command} />}
      {answer ? <p class="said plain">{describeAnswer(question, answer)}</p> : <small>Not answered</small>}
    </Step>
  );
}

/** Only the model's own question is Markdown. In ours, it would take the stars out of a glob. */
function QuestionText({ question }: { question: Question }): VNode {
  const isModels = question.kind === 'text' && !question.isLine && !question.isOptional;
  return isModels ? (
    <Markdown text={question.text} />
  ) : (
    <p class="plain lead">
      <Sentence text={question.text} />
    </p>
  );
}

/** It wraps between words, as a flag that is broken at its hyphen would read as two. */
function CommandLine({ line }: { line: string }): VNode {
  return (
    <pre class="command">{line.split(/(\s+)/).map((part, index) => (index % 2 ? part : <span>{part}</span>))}</pre>
  );
}

function describeAnswer(question: Question, answer: Answer): string {
  if (question.kind === 'ticks') return `${answer.length} of ${question.options.length} chosen`;
  const chosen = question.kind === 'choice' && question.options.find(({ id }) => id === answer[0]);
  return chosen ? chosen.label : answer.join('\n') || '(nothing)';
}

export function QuestionForm({ question, textKey }: { question: Question; textKey: string }): VNode {
  const id = `run/answer/${question.id}`;
  const onAnswer = (answer: Answer): void => send({ type: 'answer', questionId: question.id, answer });
  return (
    <section class="request" aria-label="Question" tabIndex={-1}>
      <div class={question.kind === 'choice' ? 'asked whole' : 'asked'} role="alert">
        <QuestionText question={question} />
        {question.command && <CommandLine line={question.command} />}
        {question.detail?.split('\n').map((line, index) => (
          // A command's reason comes first, and then our cautions.
          <p class={question.command && index ? 'plain small muted' : 'plain'}>
            <Sentence text={line} />
          </p>
        ))}
      </div>
      {question.kind === 'text' && <TextAnswer id={textKey} question={question} onAnswer={onAnswer} />}
      {question.kind === 'ticks' && <Ticks id={id} options={question.options} onAnswer={onAnswer} />}
      {question.kind === 'choice' && (
        <div class="buttons">
          {question.options.map((option, index) => (
            <div class={question.options.length > 2 && option.label.length > SHORT_LABEL ? 'choice wide' : 'choice'}>
              <Button look={index ? 'secondary' : 'primary'} does={() => onAnswer([option.id])}>
                {option.label}
              </Button>
              {option.detail && <small>{option.detail}</small>}
            </div>
          ))}
        </div>
      )}
    </section>
  );
}

/** With `initial`, the user edits a proposal, such as a list of tests. Without, they write a reply. */
function TextAnswer(props: {
  id: string;
  question: Extract<Question, { kind: 'text' }>;
  onAnswer: (answer: Answer) => void;
}): VNode {
  const { id, question, onAnswer } = props;
  const { initial, isLine, isOptional } = question;
  const [text, setText] = useKept(id, initial ?? '');
  // Emptying a proposal is how it is turned down.
  const ready = Boolean(initial || isOptional || text.trim());
  const submit = (): void => {
    if (!ready) return;
    onAnswer([text.trim()]);
    setText(undefined);
  };
  return (
    <>
      <TextBox
        label="Your answer"
        look={isLine ? 'line' : initial ? 'tall' : undefined}
        placeholder={isOptional ? 'Optional' : 'Your answer'}
        // These follow a click of the user's, so the keyboard is not taken from anything else.
        takesFocus={(isLine || isOptional) && document.hasFocus()}
        value={text}
        onChange={setText}
        onSubmit={submit}
      />
      <Button look="primary" disabled={!ready} does={submit}>
        {isLine && text.trim() ? 'Run' : initial || isOptional ? 'Continue' : 'Reply'}
      </Button>
    </>
  );
}
