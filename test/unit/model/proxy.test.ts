import assert from 'node:assert/strict';
import { proxyFor } from '../../../src/model/proxy';

describe('the proxy of an address', () => {
  const proxied = (url, env = {}) =>
    proxyFor(new URL(url), { HTTPS_PROXY: 'secure:1', HTTP_PROXY: 'http://plain:2', ...env })?.host;

  it('goes by its scheme, with the lower-case variable first', () => {
    assert.deepEqual([proxied('https://a.test'), proxied('http://a.test')], ['secure:1', 'plain:2']);
    assert.equal(proxied('https://a.test', { https_proxy: 'http://user:pw@lower:3' }), 'lower:3');
    assert.equal(proxied('https://a.test', { HTTPS_PROXY: '' }), undefined);
    assert.throws(
      () => proxied('https://a.test', { HTTPS_PROXY: 'socks5://user:pw@a:1' }),
      /^UserError: HTTPS_PROXY is not/,
    );
  });

  it('is none for this machine', () => {
    for (const host of ['localhost', 'a.localhost', '127.0.0.1', '127.1', '[::1]', '[::ffff:127.0.0.1]', '0.0.0.0'])
      assert.equal(proxied(`http://${host}:8080`), undefined, host);
    assert.equal(proxied('http://127.0.0.1.test'), 'plain:2');
  });

  it('is none for what NO_PROXY names', () => {
    for (const [NO_PROXY, covered, other] of [
      ['x, Corp.test', 'llm.corp.test', 'mycorp.test'],
      ['.corp.test', 'corp.test', 'corp.test.other'],
      ['*.corp.test', 'a.b.corp.test', 'test'],
      ['corp.test:443', 'corp.test', 'corp.test:8443'],
      ['10.0.0.0/8', '10.2.3.4', '11.0.0.1'],
      ['fd00::/8', '[fd00::7]', '10.0.0.1'],
      ['fd00::7', '[fd00::7]', '[fd00::8]'],
    ])
      assert.deepEqual(
        [covered, other].map((host) => proxied(`https://${host}`, { NO_PROXY })),
        [undefined, 'secure:1'],
        NO_PROXY,
      );
    assert.equal(proxied('https://a.test', { no_proxy: '*' }), undefined);
  });
});
