import type { ProxmoxCluster } from '@berth/model';
import { allRules, labelOf } from '../../cluster';
import { freeName } from '../../ui';
import { RULE_KINDS, type RuleForm } from './rule-form';

/** A name such as `db-primary-home`, so that a rule can be previewed before anyone has thought of one. */
export function suggestId({ kind, resources: [first] }: RuleForm, cluster: ProxmoxCluster): string {
  const stem = (first ? labelOf(cluster, first) : '')
    .replaceAll(/[^\w]+/g, '-')
    .replaceAll(/^[^A-Za-z]+|-$/g, '')
    .slice(0, 32);
  return freeName(
    `${stem || 'rule'}-${RULE_KINDS[kind].ending}`,
    allRules(cluster).map(({ id }) => id),
  );
}
