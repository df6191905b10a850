import type { Simulation } from '@berth/engine';
import { listOf } from '@berth/model';
import { difference } from 'es-toolkit';
import { deviceRivals, exposedGuests, obstaclesOn, restrictedGuests } from '../guests/exposure';
import { strictRules } from '../guests/strict-rules';
import { nodesOf } from '../nodes';
import { describeUnproven } from '../resilience/verdict';
import type { Check } from './observation';
import type { GuestNote } from './schema';

// Checks of whether the guests would really run, which the manager never asks.

const MOST_NOTES = 200;
const MOST_NODES_ASKED = 4;

export const uncheckedFacts: Check = ({ outcome: { assumptions } }) => {
  const message = describeUnproven({ assumptions, unsupported: [], hazards: [], troubles: [] });
  return message
    ? [{ code: 'not-checked', title: 'Berth cannot tell whether the guests would run', message }]
    : [];
};

export const guestsThatCannotStart: Check = ({ simulation }) => {
  const resources = exposedGuests(simulation);
  if (resources.length === 0) return [];
  const badNodes = new Map(restrictedGuests(simulation).map((one) => [one.guest, one.badNodes]));
  const rivals = deviceRivals(simulation);
  const noteOn = (guest: string): GuestNote => {
    const note = describeGuest(simulation, guest, badNodes.get(guest) ?? []);
    const shared = rivals.filter(({ guests }) => guests.includes(guest));
    const sentences = shared.map(
      ({ mapping, guests }) =>
        `It shares the devices of ${mapping} with ${listOf(difference(guests, [guest]), 3)}.`,
    );
    return { ...note, message: [note.message, ...sentences].join(' ').trim() };
  };
  const they = resources.length === 1 ? 'it' : 'they';
  return [
    {
      code: 'cannot-start',
      title: `The manager could send ${listOf(resources, 3)} where ${they} cannot start`,
      message: `It does not look at disks, devices or networks, so after a failure ${they} would end in error. Only a strict rule keeps a guest off a node.`,
      resources,
      guests: resources.slice(0, MOST_NOTES).map(noteOn),
      *proposals(context) {
        const { text, changes, uncovered } = strictRules(simulation, resources, context);
        const but =
          uncovered.length > 0 ? ` The manager accepts no such rule for ${listOf(uncovered, 3)}.` : '';
        if (changes.length > 0) yield [{ text: text + but, changes }];
      },
    },
  ];
};

/** The guests that their hardware holds to one node, and that a rule holds there too. */
export function pinnedGuests(simulation: Simulation): string[] {
  const wanted = new Set(simulation.guests ? simulation.requirements().wanted : []);
  return restrictedGuests(simulation).flatMap(({ guest, startNodes, badNodes }) =>
    startNodes.length === 1 && badNodes.length === 0 && wanted.has(guest) ? guest : [],
  );
}

export const guestsOnOneNode: Check = ({ simulation }) => {
  const resources = pinnedGuests(simulation);
  if (resources.length === 0) return [];
  const nodes = nodesOf(simulation.cluster).map(({ name }) => name);
  const noteOn = (guest: string): GuestNote =>
    describeGuest(simulation, guest, difference(nodes, simulation.guests!.startNodes(guest)!));
  return [
    {
      code: 'one-node-only',
      title: `${listOf(resources, 3)} can run on one node only`,
      message: 'Such a guest is down for as long as its node is. No rule changes that.',
      resources,
      guests: resources.slice(0, MOST_NOTES).map(noteOn),
    },
  ];
};

function describeGuest(simulation: Simulation, resource: string, badNodes: string[]): GuestNote {
  const reasons = obstaclesOn(simulation, resource, badNodes.slice(0, MOST_NODES_ASKED));
  const where = badNodes.length > 0 ? [`It cannot start on ${listOf(badNodes, 4)}.`] : [];
  return {
    resource,
    message: [...where, ...reasons.map(({ message }) => message)].join(' '),
    cures: reasons.flatMap(({ cure }) => cure ?? []),
  };
}
