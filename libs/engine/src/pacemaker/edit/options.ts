import { cibIdSchema, OPTIONS_OWNER, pacemakerOptionSettingsSchema, Refusal } from '@berth/model';
import { omit } from 'es-toolkit';
import { narrow } from '../../settings';
import { entry } from '../entry';
import type { Draft } from './draft';
import { requireReadable, withValues } from './values';

const FIELDS = ['properties', 'resourceDefaults', 'operationDefaults'] as const;

export function setOptions(draft: Draft, input: unknown): void {
  const settings = narrow(pacemakerOptionSettingsSchema, input, 'Pacemaker');
  let { options } = draft;
  requireReadable('properties', options.properties, settings.properties);
  requireReadable('meta', options.resourceDefaults, settings.resourceDefaults);
  for (const field of FIELDS) {
    const values = settings[field];
    if (values) options = withValues(draft, OPTIONS_OWNER, options, field, values);
  }
  for (const [id, members] of Object.entries(settings.tags ?? {})) {
    const known = entry(options.tags, id);
    if (!known) draft.requireFreeId(narrow(cibIdSchema, id, 'Pacemaker'));
    if (members.length === 0)
      throw new Refusal('invalid-value', `The tag ${id} needs at least one resource.`);
    for (const member of members) if (!known?.includes(member)) draft.resources.get(member);
  }
  draft.options = { ...options, ...omit(settings, FIELDS) };
  draft.membershipChanged ||= draft.options['quorum-device-votes'] !== options['quorum-device-votes'];
}
