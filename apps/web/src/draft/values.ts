import {
  formatAgent,
  formatScore,
  type Agent,
  type Clause,
  type Condition,
  type Operation,
} from '@berth/model';
import { lowerCase } from 'es-toolkit';
import { formatBytes } from '../ui/format';
import { conditionWords } from './condition-words';

/** `maxRestart` as "max restart". A name with hyphens is the manager's own, and stays. */
export function fieldLabel(field: string): string {
  return /^[a-z]+([A-Z][a-z]+)*$/.test(field) ? lowerCase(field).replace(/\bcpu/, 'CPU') : field;
}

function clauseWords({ score, scoreAttribute, role, when }: Clause): string {
  const amount = score === undefined ? `the value of ${scoreAttribute}` : formatScore(score);
  return `${amount}${role ? ` as ${role}` : ''} where ${conditionWords(when)}`;
}

function operationWords({ name, interval, settings }: Operation): string {
  const rest = Object.keys(settings).length > 0 ? ` (${formatValue(settings)})` : '';
  return `${name} every ${interval}${rest}`;
}

/** Fields whose objects have words of their own. */
const PHRASES = new Map<string, (value: never) => string>([
  ['agent', (agent: Agent) => formatAgent(agent)],
  ['when', (when: Condition) => conditionWords(when)],
  ['clauses', clauseWords],
  ['operations', operationWords],
]);

export const isSaidWhole = (field: string): boolean => PHRASES.has(field);

/** A setting's value as people say it. */
export function formatValue(value: unknown, field = ''): string {
  if (value === null || value === undefined || value === '') return 'none';
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (typeof value === 'string') return value;
  if (typeof value === 'number') {
    if (field === 'score') return formatScore(value);
    return /memory$/i.test(field) ? formatBytes(value) : String(value);
  }
  if (Array.isArray(value)) {
    const separator = typeof value[0] === 'object' ? '; ' : ', ';
    return value.map((item) => formatValue(item, field)).join(separator) || 'none';
  }
  const phrase = PHRASES.get(field);
  if (phrase) return phrase(value as never);
  const parts = Object.entries(value).map(([key, item]) => `${fieldLabel(key)}: ${formatValue(item, key)}`);
  return parts.join(', ') || 'none';
}
