export { Access, Actor, FILTERS_CLUSTERS, sees, type Role } from '../access/access';
export { Answers } from './answers';
export { Problem } from './problem';
export { toProblem } from './problem.filter';
export { callerOf, ProgressInterceptor } from './progress';
export { parseRequest } from './validation.pipe';
