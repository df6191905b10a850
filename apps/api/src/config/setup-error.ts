/** Something that whoever runs Berth must put right. The command prints its message, without a stack. */
export class SetupError extends Error {
  override readonly name = 'SetupError';
}
