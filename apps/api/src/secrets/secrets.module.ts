import { Global, Module } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { ClusterRows } from '../clusters/storage/cluster-rows';
import { ItemSets } from '../clusters/storage/item-sets';
import { Config } from '../config/config';
import { ConcealStored } from './conceal-stored';
import { SecretBox } from './secret-box';
import { openSecretBox } from './secret-key';

@Global()
@Module({
  providers: [
    { provide: SecretBox, inject: [Config, DataSource], useFactory: openSecretBox },
    {
      provide: ConcealStored,
      inject: [DataSource, SecretBox],
      useFactory: (database: DataSource, box: SecretBox) =>
        new ConcealStored(database, new ClusterRows(box, new ItemSets(database)), box),
    },
  ],
  exports: [SecretBox],
})
export class SecretsModule {}
