import assert from 'node:assert/strict';
import { launchBrowser, requiresBrowser } from '../../support/editor';
import { openPanelPage } from './page';

/** Gives a suite one browser and a way to open the panel in it. No test may throw in the page or overflow 250 px. */
export function usePanel() {
  let browser, panel;
  requiresBrowser();
  before(async () => (browser = await launchBrowser()));
  after(() => browser?.close());
  afterEach(async () => {
    if (!panel) return;
    const overflowing = await panel.page.$$eval('html, header, .scroller, .dock, .request, .report', (parts) =>
      parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.className || part.tagName),
    );
    await panel.page.close();
    assert.deepEqual({ errors: panel.errors, overflowing }, { errors: [], overflowing: [] });
  });
  return async (setup = {}) => (panel = await openPanelPage(browser, setup));
}
