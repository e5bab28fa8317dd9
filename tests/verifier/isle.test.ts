import { verifyReplays, verifySimulation } from 'helio-verify/vitest';

const fixture = (name) => new URL(`../../fixtures/${name}`, import.meta.url);
const seed = process.env.CI ? 1 : undefined;

verifySimulation(fixture('isle/glimmer-isle.sim.ts'), { seed });
verifySimulation(fixture('isle/glimmer-isle-fixed.sim.ts'), { seed, runs: 4 });
verifySimulation(fixture('isle/wild-isle.sim.ts'), { seed, runs: 4 });
verifyReplays(fixture('golden'));
