import type { MigrationInterface } from 'typeorm';

export class History1798934400003 implements MigrationInterface {
  async up(): Promise<void> {}

  async down(): Promise<void> {}
}
