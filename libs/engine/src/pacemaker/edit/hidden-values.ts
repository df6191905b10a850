import { MASK, Refusal, secretsKey, TestedNames, type Block, type Values } from '@berth/model';
import { once } from 'es-toolkit';
import type { Draft } from './draft';

/**
 * Scores would tell whether a guess is higher or lower, and so give a hidden value away. A rule may test only
 * what is shown, what the same step gives, and the parameters that a rule compares already.
 */
export function refuseTestsOfSecrets(draft: Draft): void {
  const comparedBefore = once(() => TestedNames.in(draft.cluster).parameters);
  const hidden = once(() => hiddenNames(draft));
  for (const id of draft.putRules) {
    const rule = draft.rules.find(id);
    const tested = new TestedNames(rule ? [rule] : []);
    if (tested.isEmpty) continue;
    for (const [name, owner] of hidden().parameters) {
      if (tested.parameters.has(name) && !comparedBefore().has(name)) throw testsSecret(id, name, owner);
    }
    for (const [name, owner] of hidden().others) if (tested.has(name)) throw testsSecret(id, name, owner);
  }
}

function testsSecret(rule: string, name: string, owner: string): Refusal {
  const message = `${rule} tests ${name}, which is hidden on ${owner}, and its scores would give the value away. If it is no secret, type the value again after the rule, in the same step.`;
  return new Refusal('hidden-value-tested', message);
}

/** Each name that is masked somewhere, with one of its owners. */
function hiddenNames(draft: Draft): Record<'parameters' | 'others', Map<string, string>> {
  const [parameters, others] = [new Map<string, string>(), new Map<string, string>()];
  const note = (names: Map<string, string>, owner: string, values: Values = {}, key?: string): void => {
    for (const name in values)
      if (values[name] === MASK && !draft.typedSecrets.has(`${key} ${name}`)) names.set(name, owner);
  };
  const noteBlocks = (owner: string, blocks: Block[] = []): void => {
    for (const { field, values } of blocks) note(field === 'parameters' ? parameters : others, owner, values);
  };
  for (const { name, attributes, status, blocks } of draft.nodes.toArray()) {
    note(others, name, attributes);
    note(others, name, status?.attributes);
    noteBlocks(name, blocks);
  }
  for (const resource of draft.resources.toArray()) {
    note(parameters, resource.id, resource.parameters, secretsKey(resource.id, 'parameters'));
    note(others, resource.id, resource.meta);
    noteBlocks(resource.id, resource.blocks);
  }
  note(others, 'the resource defaults', draft.options.resourceDefaults);
  return { parameters, others };
}
