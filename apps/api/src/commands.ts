export { Config } from './config/config';
export { SetupError } from './config/setup-error';
export { serve } from './serve';
