import type { MigrationInterface } from 'typeorm';

export class Access1798934400002 implements MigrationInterface {
  async up(): Promise<void> {}

  async down(): Promise<void> {}
}
