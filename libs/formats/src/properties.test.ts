import { preview, simulate } from '@berth/engine';
import { clusterSchema, Refusal } from '@berth/model';
import { NOW, proxmoxHistory, seeded, smallProxmoxCluster } from '@berth/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exportFiles, importFiles, isMisreading } from '.';

const anyCluster = fc.oneof(smallProxmoxCluster(), smallProxmoxCluster({ withGroups: true }));
const anyHistory = fc.oneof(proxmoxHistory(), proxmoxHistory({ withGroups: true }));
const run = (cluster, steps) => preview(simulate(cluster, NOW), { steps, include: ['placement'] }, NOW);

/** What an export holds: no suspended rule, and no flag. */
function exported({ options: { 'use-location-rules': flag, ...options }, rules, ...rest }) {
  return { ...rest, options, rules: rules.filter(({ type }) => flag || type !== 'location') };
}

test('any state of a cluster imports from its export unchanged, in files that Proxmox reads as meant', () => {
  fc.assert(
    fc.property(anyHistory, ({ cluster, steps }) => {
      const state = run(cluster, steps).end.cluster;
      const back = importFiles(exportFiles(state).files);
      expect(exported(back.cluster)).toEqual(exported(state));
      expect(back.findings.filter(isMisreading)).toEqual([]);
    }),
    seeded(150),
  );
});

test('free text and figures survive the way out and back', () => {
  const text = fc.string({ unit: 'binary', minLength: 1 }).filter((value) => !value.includes('\0'));
  const line = text.map((value) => value.replace(/[\r\n]/g, '').trim()).filter(Boolean);
  const fields = fc.record({
    text,
    line,
    votes: fc.nat(9),
    percent: fc.double({ min: 0, max: 100, noNaN: true }),
    load: fc.nat(2000),
  });
  fc.assert(
    fc.property(smallProxmoxCluster(), fields, (plain, { text, line, votes, percent, load }) => {
      const unknownKeys = { later: line };
      const cluster = {
        ...plain,
        options: {
          ...plain.options,
          'auto-rebalance-margin': percent,
          'quorum-device-votes': votes,
          unknownKeys: { crs: { later: '1' } },
        },
        nodes: plain.nodes.map((node) => ({
          ...node,
          votes,
          overheadCpus: load / 1000,
          attributes: { rack: text },
        })),
        resources: plain.resources.map((item) => ({
          ...item,
          name: line,
          pool: line,
          comment: line,
          cpus: 3,
          usedCpus: load / 1000,
          unknownKeys,
        })),
        rules: plain.rules.map((rule) => ({ ...rule, comment: text, unknownKeys })),
      };
      expect(importFiles(exportFiles(cluster).files).cluster).toEqual(cluster);
    }),
    seeded(100),
  );
});

test('without colocation, the export for release 8 fails over as the cluster does', () => {
  fc.assert(
    fc.property(anyCluster, fc.nat(2), (any, failed) => {
      const rules = any.rules.filter(({ type }) => type === 'location');
      const cluster = { ...any, rules, options: { ...any.options, scheduler: 'static' } };
      const node = cluster.nodes[failed].name;
      const steps = ['offline', 'online'].map((state) => ({
        changes: [{ op: 'set-node-state', node, state }],
      }));
      const placements = (start) => run(start, steps).steps.map(({ placement }) => placement);
      expect(placements(importFiles(exportFiles(cluster, { release: 8 }).files).cluster)).toEqual(
        placements(cluster),
      );
    }),
    seeded(150),
  );
});

const MANGLINGS = [
  (text) => text.replaceAll('\t', '        '),
  (text) => text.replace(/^[ \t]+/gm, ''),
  (text) => text.replace(/\n+/g, '\n'),
  (text) => text.replaceAll('\n', '\n\n'),
  (text) => text.replace(/^/gm, '    ').trim(),
  (text) => text.replace(/$/gm, ' \t'),
  (text) => text.replaceAll(',', ', '),
  (text) => `# a note\n${text}`,
  (text) => `root@pve1:~# cat file\n${text}\nroot@pve1:~# `,
  (text) => `[the next file]\n\`\`\`\n${text}\n\`\`\``,
  (text) => text.replaceAll('\n', '\r\n'),
  (text) => `\uFEFF${text}`,
];

test('files as people save and paste them give the clean result', () => {
  fc.assert(
    fc.property(
      anyCluster,
      fc.subarray(MANGLINGS),
      fc.boolean(),
      fc.boolean(),
      (cluster, manglings, reversed, asOne) => {
        const { files } = exportFiles({
          ...cluster,
          nodes: cluster.nodes.map((node) => ({ ...node, votes: 2 })),
        });
        const texts = Object.values(files).map((text) =>
          manglings.reduce((result, mangle) => mangle(result), text),
        );
        if (reversed) texts.reverse();
        const pasted = Object.fromEntries((asOne ? [texts.join('\n')] : texts).entries());
        expect(importFiles(pasted).cluster).toEqual(importFiles(files).cluster);
      },
    ),
    seeded(300),
  );
});

test('any damage gives a valid cluster that the engine takes, or a refusal', () => {
  const scrap = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 4 }),
    fc.constantFrom('', '\n', ':', '-', '9', '{', '}', '"', '__proto__', 'null'),
  );
  const cut = fc.record({
    file: fc.nat(),
    at: fc.nat(9999),
    length: fc.oneof(fc.nat(12), fc.constant(1e6)),
    scrap,
  });
  fc.assert(
    fc.property(anyHistory, fc.array(cut, { minLength: 1, maxLength: 3 }), ({ cluster, steps }, cuts) => {
      const { files } = exportFiles(run(cluster, steps).end.cluster);
      const names = Object.keys(files);
      for (const { file, at, length, scrap } of cuts) {
        const name = names[file % names.length];
        const start = length > 12 && at % 2 ? 0 : at % (files[name].length + 1);
        files[name] = files[name].slice(0, start) + scrap + files[name].slice(start + length);
      }
      let imported;
      try {
        imported = importFiles(files).cluster;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        expect(error.details.findings).toContainEqual(
          expect.objectContaining({ severity: 'error', line: expect.any(Number) }),
        );
        return;
      }
      expect(clusterSchema.parse(imported)).toEqual(imported);
      expect(Object.keys(run(imported, [{ changes: [] }]).steps[0].placement)).toHaveLength(
        imported.resources.length,
      );
    }),
    seeded(500),
  );
});
