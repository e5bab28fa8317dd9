// Starts an engine, hangs it, and then ends in the way that its arguments ask for.
import { findEngine } from '../../src/node/engines/find.ts';

const [name, bundleFile, ending] = process.argv.slice(2);
const { engine } = await findEngine(name);
const running = engine.start(bundleFile, () => {
  process.send('hung');
  process.once('message', async () => {
    if (ending === 'exit') process.exit(0);
    if (ending !== 'close') process.kill(process.pid, ending);
    await running.close();
    process.disconnect();
  });
});
await running.call('').catch((error) => {
  if (!error.message.endsWith('was closed')) throw error;
});
