export { resetPassword } from './access/reset-password';
export { backUp } from './backup/backup';
export { restore } from './backup/restore';
export { Config } from './config/config';
export { SetupError } from './config/setup-error';
export { serve } from './serve';
