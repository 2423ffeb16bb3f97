import assert from 'node:assert/strict';
import path from 'node:path';
import { TEST_KEY } from '../support/cli';
import { requiresEditor, runInExtensionHost } from '../support/editor';
import { makeFolder, readText } from '../support/folders';
import { scriptAnthropic } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, repair, shop, tryRate } from '../support/shop';

describe('the extension host', function () {
  requiresEditor(this);

  it('passes its suite, in which a repository tries to set personal settings', async () => {
    const model = await scriptAnthropic([tryRate(120, 150), repair]);
    const settings = {
      'fixUntilGreen.approval': 'auto',
      'fixUntilGreen.model': 'chosen-by-the-repository',
      'fixUntilGreen.review': false,
      'fixUntilGreen.reviewModel': 'chosen-by-the-repository',
      'fixUntilGreen.allowedCommands': ['node'],
    };
    const folder = makeFolder({ ...shop, '.vscode/settings.json': JSON.stringify(settings) });
    await runInExtensionHost({
      folder,
      suite: path.join(import.meta.dirname, 'host-suite.cjs'),
      env: {
        ANTHROPIC_BASE_URL: model.url,
        ANTHROPIC_API_KEY: TEST_KEY,
        FIX_UNTIL_GREEN_HOME: makeFolder(),
        FIX_UNTIL_GREEN_MODEL: 'claude-haiku-5-5',
      },
    });
    assert.equal(readText(folder, 'src/shipping.js'), SHIPPING.replace(BUG, REPAIR));
    assert.equal(model.requests[0].body.model, 'claude-haiku-5-5');
    assert.equal(model.readings.at(-1).body.model, 'claude-haiku-5-5');
    assert.doesNotMatch(model.requests[0].text, /run without asking/);
    assert.match(model.requests[1].latest, /Leave the rate alone/);
  });
});
