/** The time that a run has worked, without its waits for the user. */
export class Clock {
  private since = Date.now();
  private waits = 0;

  constructor(private workedMs = 0) {}

  get minutes(): number {
    return (this.workedMs + (this.waits ? 0 : Date.now() - this.since)) / 60_000;
  }

  async stoppedDuring<T>(wait: () => Promise<T>): Promise<T> {
    if (this.waits++ === 0) this.workedMs += Date.now() - this.since;
    try {
      return await wait();
    } finally {
      if (--this.waits === 0) this.since = Date.now();
    }
  }
}
