import type { Budget } from '../events/events';
import type { Project } from './project';
import type { Settings } from './settings';

const DEFAULT_BUDGET: Budget = { iterations: 8, minutes: 30, costUsd: 2 };

/** What a person asks for wins. A repository replaces the defaults, but cannot spend past the user's ceiling. */
export function resolveBudget({ budget }: Project, settings: Settings, asked: Partial<Budget> = {}): Budget {
  return {
    iterations: asked.iterations ?? budget.iterations ?? DEFAULT_BUDGET.iterations,
    minutes: asked.minutes ?? budget.minutes ?? DEFAULT_BUDGET.minutes,
    costUsd: asked.costUsd ?? Math.min(budget.costUsd ?? DEFAULT_BUDGET.costUsd, settings.maxCostUsd),
    ...(settings.provider === 'vscode' && { hidesCost: true }),
  };
}
