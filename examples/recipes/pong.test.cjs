// Under Jest, the libraries load as CommonJS, and `/properties` needs fast-check 4. The verifier is an ES module, so start it as a command.
const { spawnSync } = require('node:child_process');
const { Rng } = require('helio-verify/kernel');
const { levelNames, propertyTests } = require('helio-verify/properties');

const { property } = propertyTests(test, __filename);

property('a die shows 1 to 6 on every level', { level: levelNames() }, ({ level }) => {
  expect([1, 2, 3, 4, 5, 6]).toContain(new Rng(1).stream(level).nextInt(1, 7));
});

test('pong is deterministic', () => {
  const command = 'npx helio-verify check pong.sim.ts --runs 10 --explore 0';
  const { status, stdout, stderr } = spawnSync(command, { shell: true, encoding: 'utf8' });
  if (status !== 0) throw new Error(stdout + stderr);
}, 120_000);
