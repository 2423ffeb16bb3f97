// Ruff's full and concise formats; flake8 prints the latter too.
import type { Tool } from '../findings';
import { locationOf } from '../output/frames';

const RULE = String.raw`([A-Z]+\d+|[a-z]+(?:-[a-z]+)+(?=:)|unformatted|SyntaxError):? (?:\[\*\] )?(.+)$`;
const CONCISE = new RegExp(String.raw`^(\S.*?\.(?:pyi?|ipynb)):(?:cell \d+:)?(\d+):(\d+): ${RULE}`);
const HEADING = new RegExp(`^${RULE}`);
const ARROW = /^ +--> (.+\.(?:pyi?|ipynb)):(?:cell \d+:)?(\d+):(\d+)$/;

export const ruff: Tool = {
  name: 'ruff',
  wakesOn: /\.(?:pyi?|ipynb):/,
  read(found) {
    let previous = '';
    return {
      line(text) {
        const heading = previous;
        previous = text;
        if (!text.includes('py')) return;
        const arrow = ARROW.exec(text);
        const [, file, line, column, ...rest] = arrow ?? CONCISE.exec(text) ?? [];
        const [rule, message] = arrow ? (HEADING.exec(heading)?.slice(1) ?? []) : rest;
        if (file && message) found.diagnostic({ at: locationOf(file, line, column), rule, message });
      },
    };
  },
};
