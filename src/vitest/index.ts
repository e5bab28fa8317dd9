export { verifyReplays } from './replays.ts';
export { verifySimulation } from './simulation.ts';
