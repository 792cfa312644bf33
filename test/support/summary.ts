/** Ends a run with what was skipped and one line of totals. Under ./scripts/check a skip is a failure. */
export default class Summary {
  onTestRunEnd(modules) {
    const tests = modules.flatMap((module) => [...module.children.allTests()]);
    const inState = (state) => tests.filter((test) => test.result().state === state);
    const skipped = inState('skipped');
    const suites = new Set(skipped.map((test) => (test.parent.type === 'suite' ? test.parent : test).fullName));
    if (!process.argv.some((flag) => flag === '-t')) for (const name of suites) console.log(`skipped: ${name}`);
    console.log(`${inState('passed').length} passed, ${inState('failed').length} failed, ${skipped.length} skipped`);
    if (skipped.length > 0 && process.env.DAYBIT_TEST_NO_SKIPS) process.exitCode = 1;
  }
}
