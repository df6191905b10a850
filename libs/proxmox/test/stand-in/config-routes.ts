import * as P from './parameters';
import type { Routes } from './server';
import { ApiError, digestOf, type ClusterState, type ConfigFile, type Entry } from './state';

const itemsOf = (list: unknown) => String(list).split(',');

function list(file: ConfigFile, idKey: string): Entry[] {
  const digest = digestOf(file);
  return [...file].map(([id, entry]) => ({ ...entry, [idKey]: id, digest }));
}

function merged(file: ConfigFile, id: string, params: Entry, optional: string[]): Entry {
  const { digest, delete: unset, ...settings } = params;
  if (digest !== undefined && digest !== digestOf(file)) {
    throw new ApiError(500, 'detected modified configuration - file changed by other user? Try again.');
  }
  if (!file.has(id)) throw new ApiError(500, `'${id}' does not exist`);
  const entry = { ...file.get(id), ...settings };
  for (const key of unset === undefined ? [] : itemsOf(unset)) {
    if (!optional.includes(key) || key in settings)
      throw new ApiError(500, `unable to delete option '${key}'`);
    delete entry[key];
  }
  return entry;
}

function requireNew(file: ConfigFile, id: string): void {
  if (file.has(id)) throw new ApiError(500, `ID '${id}' already defined`);
}

function requireOneLine({ comment = '' }: Entry): void {
  if (/[\r\n]/.test(String(comment))) throw new ApiError(500, 'property contains a line feed');
}

export function resourceRoutes(state: ClusterState): Routes {
  const { resources } = state;
  const settings: P.Parameters = {
    state: /^(started|stopped|enabled|disabled|ignored)$/,
    max_restart: P.COUNT,
    max_relocate: P.COUNT,
    group: P.CONFIG_ID,
    comment: P.TEXT,
    ...(state.major >= 9 && { failback: P.FLAG }),
    ...(Number.parseFloat(state.version) >= 9.2 && { 'auto-rebalance': P.FLAG }),
  };
  const store = (sid: string, entry: Entry) => {
    if (entry.group && !state.groups.has(String(entry.group))) throw new ApiError(500, 'no such ha group');
    requireOneLine(entry);
    state.edit(sid, entry);
  };
  const requireNoError = (sid: string, requested?: string) => {
    if (state.services.get(sid)?.state === 'error' && requested !== 'disabled')
      throw new ApiError(500, `service '${sid}' in error state, must be disabled and fixed first`);
  };
  const purges = state.haRelease >= '5.0.7';
  const move = (kind: string) => (params: Record<string, string>, sid: string) => {
    const { node } = P.verify(params, { 'node!': P.NODE });
    if (!resources.has(sid) || resources.get(sid)!.state === 'ignored')
      throw new ApiError(500, `resource '${sid}' is not HA managed`);
    requireNoError(sid);
    state.queueMove(sid, String(node), kind);
    return state.major >= 9 ? { sid, 'requested-node': node } : null;
  };
  return {
    'GET /cluster/ha/resources': () =>
      list(resources, 'sid')
        .map((entry) => ({ ...entry, type: String(entry.sid).slice(0, 2) }))
        .sort(() => Math.random() - 0.5),
    'POST /cluster/ha/resources': (params) => {
      const { sid, ...entry } = P.verify(params, { 'sid!': P.SID, ...settings });
      requireNew(resources, String(sid));
      if (!state.guests.has(String(sid))) throw new ApiError(500, `unable to find guest ${sid}`);
      store(String(sid), entry);
    },
    'PUT /cluster/ha/resources/:id': (params, sid) => {
      requireNoError(sid, params.state);
      store(sid, merged(resources, sid, P.verify(params, { ...settings, ...P.EDIT }), Object.keys(settings)));
    },
    'DELETE /cluster/ha/resources/:id': (params, sid) => {
      const { purge = +purges } = P.verify(params, purges ? { purge: P.FLAG } : {});
      if (!resources.delete(sid)) throw new ApiError(500, `cannot delete service '${sid}', not HA managed!`);
      state.services.delete(sid);
      for (const [id, rule] of purge ? state.rules : []) {
        rule.resources = itemsOf(rule.resources)
          .filter((member) => member !== sid)
          .join(',');
        if (rule.resources === '') state.rules.delete(id);
      }
    },
    'POST /cluster/ha/resources/:id/migrate': move('migrate'),
    'POST /cluster/ha/resources/:id/relocate': move('relocate'),
  };
}

export function groupRoutes(state: ClusterState): Routes {
  const { groups } = state;
  const optional = { restricted: P.FLAG, nofailback: P.FLAG, comment: P.TEXT };
  const routes: Routes = {
    'GET /cluster/ha/groups': () => list(groups, 'group').map((entry) => ({ ...entry, type: 'group' })),
    'POST /cluster/ha/groups': (params) => {
      const { group, ...entry } = P.verify(params, {
        'group!': P.CONFIG_ID,
        'nodes!': P.NODE_LIST,
        ...optional,
      });
      requireNew(groups, String(group));
      groups.set(String(group), entry);
    },
    'PUT /cluster/ha/groups/:id': (params, id) => {
      const settings = P.verify(params, { nodes: P.NODE_LIST, ...optional, ...P.EDIT });
      groups.set(id, merged(groups, id, settings, Object.keys(optional)));
    },
    'DELETE /cluster/ha/groups/:id': (_params, id) => {
      const user = [...state.resources].find(([, { group }]) => group === id);
      if (user) throw new ApiError(500, `delete ha group failed: ha group is used by service '${user[0]}'`);
      groups.delete(id);
    },
  };
  if (state.major < 9 || groups.size > 0) return routes;
  const refuse = () => {
    throw new ApiError(500, 'cannot index groups: ha groups have been migrated to rules');
  };
  return Object.fromEntries(Object.keys(routes).map((route) => [route, refuse]));
}

export function ruleRoutes(state: ClusterState): Routes {
  if (state.major < 9) return {};
  const { rules } = state;
  const common = { 'type!': /^(node|resource)-affinity$/, disable: P.FLAG, comment: P.TEXT };
  const affinity = /^(positive|negative)$/;
  const ofType = (type: string | undefined, required: string): P.Parameters => ({
    ...common,
    [`resources${required}`]: P.SID_LIST,
    ...(type === 'node-affinity'
      ? { [`nodes${required}`]: P.NODE_LIST, strict: P.FLAG, ...(state.version >= '9.2.6' && { affinity }) }
      : { [`affinity${required}`]: affinity }),
  });
  return {
    'GET /cluster/ha/rules': () =>
      [...list(rules, 'rule'), ...rulesOfGroups(state)].map((entry, index) => ({
        ...entry,
        order: index + 1,
      })),
    'POST /cluster/ha/rules': (params) => {
      const { rule, ...entry } = P.verify(params, { 'rule!': P.CONFIG_ID, ...ofType(params.type, '!') });
      requireNew(rules, String(rule));
      requireKnownNames(state, entry);
      storeRule(state, String(rule), entry);
    },
    'PUT /cluster/ha/rules/:id': (params, id) => {
      const settings = P.verify(params, { ...ofType(params.type, ''), ...P.EDIT });
      if (settings.disable === 0) delete settings.disable;
      if (state.haRelease === '5.1.3' && !settings.resources)
        throw new ApiError(500, "update HA rules failed: Can't use an undefined value as a HASH reference");
      requireKnownNames(state, settings);
      if (rules.has(id) && rules.get(id)!.type !== settings.type)
        throw new ApiError(500, 'cannot change the type');
      const optional = [
        'disable',
        'comment',
        ...(settings.type === 'node-affinity' ? ['strict', 'affinity'] : []),
      ];
      storeRule(state, id, merged(rules, id, settings, optional));
    },
    'DELETE /cluster/ha/rules/:id': (_params, id) => void rules.delete(id),
  };
}

function rulesOfGroups({ groups, resources, rules }: ClusterState): Entry[] {
  return [...groups].flatMap(([id, { nodes = '', restricted }]) => {
    const members = [...resources].filter(([, { group }]) => group === id).map(([sid]) => sid);
    const rule = { rule: `ha-group-${id}`, type: 'node-affinity', nodes, resources: members.join(',') };
    return members.length === 0 ? [] : [{ ...rule, strict: restricted ?? 0, digest: digestOf(rules) }];
  });
}

/** Only what a request gives is checked, so a rule may keep names that are gone. */
function requireKnownNames(state: ClusterState, { resources, nodes }: Entry): void {
  if (resources && itemsOf(resources).some((sid) => !state.resources.has(sid)))
    throw new ApiError(500, 'cannot use unmanaged resource(s)');
  if (nodes && itemsOf(nodes).some((node) => !state.nodes.has(node.split(':')[0]!)))
    throw new ApiError(500, 'cannot use non-existent node(s)');
}

function storeRule(state: ClusterState, id: string, rule: Entry): void {
  if (state.groups.size > 0)
    throw new ApiError(500, 'cannot write ha rule: ha groups have not been migrated yet');
  const members = itemsOf(rule.resources).sort();
  requireOneLine(rule);
  const knownNodes = state.managerHasRun ? state.nodes.size : 0;
  const isTooWide =
    rule.type === 'resource-affinity' && rule.affinity === 'negative' && members.length > knownNodes;
  const conflicts = [...state.rules].some(([otherId, other]) => {
    if (otherId === id || other.disable || other.type !== rule.type) return false;
    const shared = itemsOf(other.resources).filter((sid) => members.includes(sid)).length;
    return rule.type === 'node-affinity' ? shared > 0 : shared > 1 && other.affinity !== rule.affinity;
  });
  if (
    !rule.disable &&
    (conflicts || isTooWide || (rule.type === 'resource-affinity' && members.length < 2))
  ) {
    throw new ApiError(500, `create ha rule failed: 400 Rule '${id}' is invalid.`);
  }
  const nodes =
    rule.nodes &&
    itemsOf(rule.nodes)
      .map((node) => node.replace(/:0$/, ''))
      .sort()
      .join(',');
  state.rules.set(id, { ...rule, resources: members.join(','), ...(nodes && { nodes }) });
}
