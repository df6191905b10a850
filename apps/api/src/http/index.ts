export { Access, Actor, type Role } from '../access/access';
export { Answers } from './answers';
export { clientGone } from './client-gone';
export type { Reply } from './large-replies';
export { Problem } from './problem';
export { toProblem } from './problem.filter';
export { parseRequest } from './validation.pipe';
