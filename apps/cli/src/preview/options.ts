import type { SharedOptions } from '../shared-options';

export const CHANGE_OPTIONS = {
  fail: ['<node>', 'the node dies, and is fenced'],
  reboot: ['<node>', 'the node shuts down in order to reboot, and is away until --online'],
  'shut-down': ['<node>', 'the node shuts down in order, and stays off'],
  maintenance: ['<node>', 'the node enters maintenance (on Pacemaker, standby)'],
  online: ['<node>', 'the node comes back'],
  move: ['<resource=node>', 'move a resource, or a guest outside HA, by hand'],
  start: ['<resource>', 'ask for a resource to run'],
  stop: ['<resource>', 'ask for a resource to stop'],
  'fail-start': ['<resource=node>', 'the resource can no longer run on that node'],
  rules: ['<file>', 'replace the rules with those of a rules.cfg, or of another CIB'],
  'delete-rule': ['<id>', 'remove one rule'],
  'migrate-groups': ['', "turn Proxmox's legacy groups into rules"],
  set: ['<option=value>', 'set a cluster option, such as scheduler=static'],
  changes: ['<file>', "any of the API's changes, as a JSON list"],
} as const;

/** One change as it was typed. */
export interface TypedChange {
  option: keyof typeof CHANGE_OPTIONS;
  value: string;
}

export interface PreviewOptions extends SharedOptions {
  explain?: string[];
  where?: string[];
  placement?: boolean;
  exitCode?: boolean;
  agents: boolean;
}
