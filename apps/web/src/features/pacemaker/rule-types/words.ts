import { formatScore, INFINITY, listOf, type ResourceSet, type Role } from '@berth/model';

export function inRole(id: string, role: Role | undefined): string {
  return role && role !== 'Started' ? `the ${role.toLowerCase()} ${id}` : id;
}

export function setsWords(sets: ResourceSet[]): string {
  return sets.map(({ resources, role }) => inRole(listOf(resources), role)).join('; ');
}

export function weight(score: number): string {
  return Math.abs(score) === INFINITY ? '' : ` (${formatScore(score)})`;
}
