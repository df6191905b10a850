import { cibIdSchema, pacemakerOptionSettingsSchema, Refusal } from '@berth/model';
import { narrow } from '../../settings';
import { entry } from '../entry';
import { withoutOverrides } from './blocks';
import type { Draft } from './draft';
import { requireReadable } from './values';

export function setOptions(draft: Draft, input: unknown): void {
  const settings = narrow(pacemakerOptionSettingsSchema, input, 'Pacemaker');
  let { options } = draft;
  requireReadable('properties', options.properties, settings.properties);
  requireReadable('meta', options.resourceDefaults, settings.resourceDefaults);
  for (const field of ['properties', 'resourceDefaults', 'operationDefaults'] as const) {
    const values = settings[field];
    if (values) options = { ...options, ...withoutOverrides(options.blocks, field, options[field], values) };
  }
  for (const [id, members] of Object.entries(settings.tags ?? {})) {
    const known = entry(options.tags, id);
    if (!known) draft.requireFreeId(narrow(cibIdSchema, id, 'Pacemaker'));
    if (members.length === 0)
      throw new Refusal('invalid-value', `The tag ${id} needs at least one resource.`);
    for (const member of members) if (!known?.includes(member)) draft.resources.get(member);
  }
  draft.options = { ...options, ...settings };
  draft.membershipChanged ||= draft.options['quorum-device-votes'] !== options['quorum-device-votes'];
}
