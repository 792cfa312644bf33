/** From the entry points down to the pure rules. A folder may import only from its own layer or a lower one. */
const layers = [
  'src/(cli|http)/',
  'src/(index|daybit|api)\\.ts',
  'src/worker/',
  'src/(access|analytics|boards|check-ins|maintenance|presence|transfer|webhooks)/',
  'src/store/',
  'src/(sql|redis)/',
  'src/core/',
];

module.exports = {
  forbidden: [
    ...layers.slice(1).map((layer, above) => ({
      name: 'imports-point-down',
      severity: 'error',
      from: { path: `^${layer}` },
      to: { path: layers.slice(0, above + 1).map((higher) => `^${higher}`) },
    })),
    {
      name: 'entry-points-use-the-library',
      severity: 'error',
      from: { path: '^src/(cli|http)/' },
      to: { path: '^src/(store|sql|redis)/' },
    },
    { name: 'sql-knows-no-redis', severity: 'error', from: { path: '^src/sql/' }, to: { path: '^src/redis/' } },
    { name: 'redis-knows-no-sql', severity: 'error', from: { path: '^src/redis/' }, to: { path: '^src/sql/' } },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
