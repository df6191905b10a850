import { Global, Module } from '@nestjs/common';
import { Config } from '../config/config';
import { SecretBox } from './secret-box';
import { loadSecretKey } from './secret-key';

@Global()
@Module({
  providers: [
    {
      provide: SecretBox,
      inject: [Config],
      useFactory: async (config: Config) => new SecretBox(await loadSecretKey(config)),
    },
  ],
  exports: [SecretBox],
})
export class SecretsModule {}
