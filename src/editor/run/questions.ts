import type { Answer, Question } from '../../events/questions';
import { withToken } from '../cancellation';

/** The questions that a run waits on. The panel shows them, and sends the answers here. */
export class Questions {
  private readonly waiting = new Map<string, (answer: Answer) => void>();

  ask({ id }: Question, signal: AbortSignal): Promise<Answer> {
    const answered = withToken(signal, () => new Promise<Answer>((resolve) => this.waiting.set(id, resolve)));
    return answered.finally(() => this.waiting.delete(id));
  }

  answer(questionId: string, answer: Answer): void {
    this.waiting.get(questionId)?.(answer);
  }
}
