import { inColumns } from './columns.ts';

export default inColumns('float64', Float64Array);
