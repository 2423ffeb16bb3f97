import { setImmediate } from 'node:timers/promises';
import { LIMITS } from '../limits';

const TURN_MS = 30;

/** Paces one long tool call: lets other work run, notices Stop, and says when time is up. */
export class Clock {
  ranOut = false;
  private readonly deadline = Date.now() + LIMITS.searchSeconds * 1000;
  private turnEnds = 0;

  constructor(private readonly signal: AbortSignal) {}

  /** Cheap enough to ask for every line; await `rest` when it is true. */
  get isTired(): boolean {
    return this.ranOut || Date.now() >= this.turnEnds;
  }

  /** False once the time is up. */
  async rest(): Promise<boolean> {
    await setImmediate();
    this.signal.throwIfAborted();
    this.turnEnds = Date.now() + TURN_MS;
    this.ranOut ||= Date.now() > this.deadline;
    return !this.ranOut;
  }
}
