import type { MigrationInterface } from 'typeorm';

export class Clusters1798934400001 implements MigrationInterface {
  async up(): Promise<void> {}

  async down(): Promise<void> {}
}
