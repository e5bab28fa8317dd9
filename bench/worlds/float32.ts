import { inColumns } from './columns.ts';

export default inColumns('float32', Float32Array);
