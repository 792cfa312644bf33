import { open } from '../support/storage.js';

/** Daybit with the program `p`. The faults that these tests cause are not logged. */
export async function openWithProgram(options) {
  const daybit = await open({ onError() {}, ...options });
  await daybit.programs.put('p', {});
  return daybit;
}

export async function diagnosis(daybit, check) {
  return (await daybit.doctor()).find((found) => found.check === check);
}
