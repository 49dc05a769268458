// In the page: times the simulator as a script sees it.

/** A run that ends in another status has not done the work that it is timed for. */
export async function time(scenario, status) {
  const start = performance.now();
  const report = await window.playground.run(scenario);
  const elapsed = performance.now() - start;
  if (report.status !== status) throw new Error(`${scenario} is ${report.status}: ${report.findings[0]?.message}`);
  return elapsed;
}
