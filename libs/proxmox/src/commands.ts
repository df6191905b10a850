// The part of this library that needs no network client.
export type { Action, Call, ShellCommand } from './apply/action';
export { describeExpectation, type Expectation } from './apply/expectation';
export { planStep, type Plan } from './apply/plan';
export { commandOf, scriptOf, statusLineOf } from './apply/script';
