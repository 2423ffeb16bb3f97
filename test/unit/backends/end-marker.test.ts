import assert from 'node:assert/strict';
import fc from 'fast-check';
import { EndMarker } from '../../../src/backends/local/end-marker';

describe('the end marker', () => {
  it('is found and removed however the output is cut into pieces', () => {
    const output = fc.array(fc.constantFrom('a', '\n', '\x1e', '\x1eta', '7')).map((parts) => parts.join(''));
    const property = fc.property(output, fc.nat(255), fc.array(fc.nat(6)), (text, code, sizes) => {
      const marker = new EndMarker('tag');
      let rest = `${text}\x1etag${String(code).padStart(3, '0')}from a straggler`;
      let seen = '';
      for (const size of [...sizes, Infinity]) {
        seen += marker.filter(rest.slice(0, size));
        rest = rest.slice(size);
      }
      assert.deepEqual([seen, marker.exitCode], [text, code]);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('gives back what only looked like its start', () => {
    const marker = new EndMarker('tag');
    assert.equal(marker.filter('end\x1eta') + marker.release(), 'end\x1eta');
    assert.equal(marker.exitCode, undefined);
  });
});
