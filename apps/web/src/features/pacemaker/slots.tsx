export { PacemakerActions } from './actions';
export { PacemakerCommands } from './commands';
export { PacemakerOptions } from './options';
export { PacemakerResourceEditor } from './resource-editor';
export { PacemakerRuleEditor } from './rule-editor';
export { pacemakerRuleSentence } from './sentence';
