export { createRecorder, type Recorder, type RecorderOptions } from './recorder.ts';
export { type CheckName, defineSimulation, type Simulation, type Start } from './simulation.ts';
