import type { BlockField, PacemakerRule } from '@berth/model';

export const BLOCK_ELEMENTS: Record<BlockField, string> = {
  meta: 'meta_attributes',
  parameters: 'instance_attributes',
  utilization: 'utilization',
  attributes: 'instance_attributes',
  properties: 'cluster_property_set',
  resourceDefaults: 'meta_attributes',
  operationDefaults: 'meta_attributes',
};

export const OPTION_SECTIONS = {
  properties: 'crm_config',
  resourceDefaults: 'rsc_defaults',
  operationDefaults: 'op_defaults',
} as const;

/** The id that pcs would give an item's main block. */
export function usualBlockId(owner: string, field: BlockField): string {
  if (field === 'properties') return 'cib-bootstrap-options';
  return field === 'attributes' ? `nodes-${owner}` : `${owner}-${BLOCK_ELEMENTS[field]}`;
}

/** The nearest id that XML allows. */
export function validId(wanted: string): string {
  return wanted.replace(/[^\p{L}\p{Nd}_.-]/gu, '.').replace(/^(?![\p{L}_])/u, '_');
}

/** Each field of a rule or set, with its XML attribute. */
export type Spelling = Record<string, string>;

export const CONSTRAINTS: Record<PacemakerRule['type'], { element: string; fields: Spelling }> = {
  'scored-location': {
    element: 'rsc_location',
    fields: {
      resource: 'rsc',
      pattern: 'rsc-pattern',
      role: 'role',
      node: 'node',
      score: 'score',
      discovery: 'resource-discovery',
    },
  },
  'scored-colocation': {
    element: 'rsc_colocation',
    fields: {
      resource: 'rsc',
      role: 'rsc-role',
      with: 'with-rsc',
      withRole: 'with-rsc-role',
      score: 'score',
      nodeAttribute: 'node-attribute',
      influence: 'influence',
    },
  },
  order: {
    element: 'rsc_order',
    fields: {
      first: 'first',
      firstAction: 'first-action',
      second: 'then',
      secondAction: 'then-action',
      kind: 'kind',
      symmetrical: 'symmetrical',
      requireAll: 'require-all',
    },
  },
  ticket: {
    element: 'rsc_ticket',
    fields: { resource: 'rsc', role: 'rsc-role', ticket: 'ticket', lossPolicy: 'loss-policy' },
  },
};

export const SET_FIELDS: Spelling = {
  id: 'id',
  sequential: 'sequential',
  requireAll: 'require-all',
  ordering: 'ordering',
  role: 'role',
  action: 'action',
  kind: 'kind',
  score: 'score',
};

export const CLAUSE_FIELDS: Spelling = { score: 'score', scoreAttribute: 'score-attribute', role: 'role' };

export const ATTRIBUTE_TEST_FIELDS: Spelling = {
  id: 'id',
  attribute: 'attribute',
  operation: 'operation',
  value: 'value',
  compareAs: 'type',
  valueSource: 'value-source',
};

/** A constraint has no description, so Berth writes its comment as an XML comment that starts with this. */
export const DESCRIPTION_MARK = 'description: ';
