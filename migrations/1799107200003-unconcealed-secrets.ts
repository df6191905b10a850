import type { MigrationInterface, QueryRunner } from 'typeorm';

/**
 * Marks the Pacemaker clusters that were stored when Berth hid less of a CIB. Hiding the rest takes the key,
 * so the server does that as it starts. The mark goes in as text, since jsonb would sort the keys.
 */
export class UnconcealedSecrets1799107200003 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      `UPDATE clusters SET details = ('{"unconcealed":true,' || substr(details::text, 2))::json WHERE manager = 'pacemaker'`,
    );
  }

  /** The schema is unchanged. */
  async down(): Promise<void> {}
}
