/** From the entry points down to the plumbing. A folder may import only from a lower layer, or from itself. */
const layers = [
  ['cli'],
  ['http'],
  ['(?:index|daybit|api)\\.ts'],
  ['operations'],
  ['worker'],
  ['transfer', 'users'],
  ['access', 'analytics', 'boards', 'books', 'check-ins', 'maintenance', 'presence', 'webhooks'],
  ['members'],
  ['store'],
  ['sql', 'redis'],
  ['formats'],
  ['rules'],
  ['input'],
  ['time'],
  ['plumbing'],
];

const anyOf = (folders) => `^src/(?:${folders.join('|')})(?:/|$)`;

module.exports = {
  forbidden: [
    ...layers.flatMap((layer, depth) =>
      layer.map((folder) => ({
        name: 'imports-point-down',
        severity: 'error',
        from: { path: anyOf([folder]) },
        to: { path: anyOf(layers.slice(0, depth + 1).flat()), pathNot: anyOf([folder]) },
      })),
    ),
    {
      name: 'entry-points-use-the-library',
      severity: 'error',
      from: { path: anyOf(['cli', 'http']) },
      to: { path: anyOf(['members', 'store', 'sql', 'redis']), pathNot: '-results\\.ts$' },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
