export { groupSection, readGroup } from './config/group';
export { optionProperties, propertyString, readOptions, type OptionKey } from './config/options';
export { readResource, resourceSection, type ResourceConfig } from './config/resource';
export { readRule, ruleSection } from './config/rule';
export type { Complain, Problem, Properties, Section } from './config/section';
export { importReplies, readRules } from './import';
export { isMisreading } from './misreadings';
export { inventoryRows } from './status/inventory';
export { managerStatusOf } from './status/manager';
