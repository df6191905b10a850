export { explainDraft } from './explain';
export { changedPlaces, preview, type Preview } from './preview';
export type * from './requirements';
export { simulate } from './simulate';
export type { Arrival, GuestChecks, Simulation, Standing, StepOptions, Transition } from './simulation';
export { objectToWrite } from './write';
