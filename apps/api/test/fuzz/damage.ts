import fc from 'fast-check';

const SCRAPS = [
  ...'\0\r\n\t\ud800\ufeff<>&"\'{}[]:,=#%\\'.split(''),
  ...'-1 1e999 99999999999999999999 INFINITY null true [] {} __proto__ constructor &#0; <a/> ]]>'.split(' '),
  ...String.raw`\u0000 \ud800 %00 %ED%A0%80 &#xD800;`.split(' '),
  'x'.repeat(5000),
];

/** Up to three slips of the hand or the disk: a cut, a lost or doubled line, a scrap put in, a word replaced. */
export function damaged(text: string) {
  const slip = fc.record({
    kind: fc.nat(6),
    at: fc.noBias(fc.nat(999_999)),
    scrap: fc.constantFrom(...SCRAPS),
  });
  return fc.array(slip, { minLength: 1, maxLength: 3 }).map((slips) => slips.reduce(damage, text));
}

function damage(text: string, { kind, at, scrap }) {
  const place = (length: number) => Math.floor((at / 1e6) * length);
  const [lines, pieces] = [text.split('\n'), text.split(/([\w.-]+)/)];
  const [line, word] = [place(lines.length), place(pieces.length >> 1) * 2 + 1];
  switch (kind) {
    case 0:
      return text.slice(0, place(text.length));
    case 1:
      return lines.toSpliced(line, 1).join('\n');
    case 2:
      return lines.toSpliced(line, 0, lines[line]).join('\n');
    case 3:
      return text.slice(0, place(text.length)) + scrap + text.slice(place(text.length));
    case 4:
      return pieces.toSpliced(word, 1, pieces[(at % (pieces.length >> 1 || 1)) * 2 + 1] ?? '').join('');
    default:
      return pieces.toSpliced(word, 1, scrap).join('');
  }
}
