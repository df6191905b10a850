import type { Spellings, Write } from '@berth/proxmox';
import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import { SpellingEntity } from './spelling.entity';

@Injectable()
export class SpellingStore {
  constructor(@InjectRepository(SpellingEntity) private readonly rows: Repository<SpellingEntity>) {}

  /** Those of a whole list, or of one item. */
  async read(clusterId: string, list: string, id?: string): Promise<Spellings> {
    const rows = await this.rows.findBy({ clusterId, list, ...(id !== undefined && { id }) });
    return new Map(rows.map((row) => [row.id, row.properties]));
  }

  async save(clusterId: string, list: string, spellings: Write['spellings']): Promise<void> {
    for (const [id, properties] of Object.entries(spellings)) {
      if (properties)
        await this.rows.upsert({ clusterId, list, id, properties }, ['clusterId', 'list', 'id']);
      else await this.rows.delete({ clusterId, list, id });
    }
  }
}
