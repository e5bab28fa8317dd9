import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

function build() {
  const cwd = join(import.meta.dirname, '..', '..');
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], { cwd, stdio: 'inherit' });
}

/** The tests run the built command: it is what users run, and it takes half as long as the source does under tsx. */
export default function setup(project) {
  build();
  project.onTestsRerun(build);
}
