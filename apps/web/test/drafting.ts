import { readdirSync, readFileSync } from 'node:fs';
import { simulate } from '@berth/engine';
import { importFiles } from '@berth/formats';
import { NOW, previewWrite } from '@berth/testing';
import { DraftStore } from '../src/draft/store';

export function example(id) {
  const folder = new URL(`../../../examples/${id}/`, import.meta.url);
  const names = readdirSync(folder).filter((name) => /\.(cfg|json|xml)$/.test(name));
  return importFiles(
    Object.fromEntries(names.map((name) => [name, readFileSync(new URL(name, folder), 'utf8')])),
  ).cluster;
}

export function tabStorage() {
  const items = new Map();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}

export function draftOn(cluster, storage = tabStorage()) {
  const store = new DraftStore('draft', storage);
  store.follow({ cluster });
  return store;
}

export const stepsIn = (store) => store.getState().draft.steps.map(({ changes }) => changes);

/** The cluster after each list of changes is written in turn. It throws where a write would be refused. */
export const written = (cluster, ...steps) =>
  steps.reduce((simulation, changes) => previewWrite(simulation, changes).end, simulate(cluster, NOW))
    .cluster;

export const applied = (store) => written(store.getState().stored.cluster, ...stepsIn(store));
