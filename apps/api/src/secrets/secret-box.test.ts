import { expect, test } from 'vitest';
import { keyIdOf, SecretBox } from './secret-box';

const box = new SecretBox('one key');

test('a sealed text opens, and looks different each time', () => {
  const sealed = box.seal('pässword');
  expect(box.open(sealed)).toBe('pässword');
  expect(box.seal('pässword')).not.toBe(sealed);
  expect(keyIdOf(sealed)).toBe(box.keyId);
});

test('another key says what is wrong, and a changed value does not open', () => {
  const sealed = box.seal('password');
  expect(() => new SecretBox('another key').open(sealed)).toThrow('BERTH_SECRET_KEY');
  expect(() => box.open(`${sealed.slice(0, -4)}AAAA`)).toThrow('unable to authenticate');
});
