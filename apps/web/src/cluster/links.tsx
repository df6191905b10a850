import type { ReactNode } from 'react';
import { Id, ParamLink, Soft, type Params } from '../ui';
import { findResource, nameOf } from './catalog';
import classes from './links.module.css';
import { useCluster } from './view';

export type Editable = 'rule' | 'resource' | 'group' | 'tag' | 'node';

/** The query parameters that open an editor beside any page of a cluster. Without an id, for a new item. */
export function editParams(kind: Editable, id = ''): Params {
  return { edit: `${kind}:${id}`, members: undefined, why: undefined, at: undefined, move: undefined };
}

export const whyParams = (resource: string, at?: string): Params => ({ why: resource, at, move: undefined });
export const moveParams = (resource: string): Params => ({ move: resource, why: undefined, at: undefined });

export function RuleLink({ id }: { id: string }): ReactNode {
  return <ParamLink params={editParams('rule', id)}>{id}</ParamLink>;
}

/** A resource's name and id. It opens the table of why the resource is where it is. */
export function ResourceLink({ id }: { id: string }): ReactNode {
  const name = nameOf(findResource(useCluster().after.cluster, id));
  return (
    <>
      <ParamLink params={whyParams(id)}>{name ?? id}</ParamLink>{' '}
      {name && (
        <Soft>
          <Id>{id}</Id>
        </Soft>
      )}
    </>
  );
}

/** A sentence from the server, with each rule that it names as a link, and each guest's name beside its id. */
export function ReasonText({ reason }: { reason: { message: string; rules?: string[] } }): ReactNode {
  const { cluster } = useCluster().after;
  const rules = new Set(reason.rules);
  return reason.message.split(/([\w-]+(?:[.:][\w-]+)*)/).map((word, index) => {
    if (rules.has(word)) return <RuleLink key={index} id={word} />;
    const name = nameOf(findResource(cluster, word));
    return name ? (
      <span key={index} className={classes.named} data-name={name}>
        {word}
      </span>
    ) : (
      word
    );
  });
}
