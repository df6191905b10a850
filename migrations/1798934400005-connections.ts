import type { MigrationInterface } from 'typeorm';

export class Connections1798934400005 implements MigrationInterface {
  async up(): Promise<void> {}

  async down(): Promise<void> {}
}
