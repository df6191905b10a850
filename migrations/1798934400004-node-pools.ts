import type { MigrationInterface } from 'typeorm';

export class NodePools1798934400004 implements MigrationInterface {
  async up(): Promise<void> {}

  async down(): Promise<void> {}
}
