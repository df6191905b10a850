import { defineConfig } from 'rolldown';

export default defineConfig({
  platform: 'node',
  input: 'bench/main.ts',
  external: ['highs', 'pg'],
  output: { dir: 'dist/bench', keepNames: true },
});
