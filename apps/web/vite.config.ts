import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

const server = `http://127.0.0.1:${process.env.BERTH_PORT ?? 8480}`;

export default defineConfig({
  root: import.meta.dirname,
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  server: { proxy: { '/api': { target: server } } },
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    // The first releases with light-dark(), which the theme is written in.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    // The content security policy takes fonts from files only.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1200,
    license: { fileName: 'THIRD-PARTY-LICENSES.txt' },
  },
});
