// Statistics, units and tables.

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1) + 0.5)];
export const median = (values) => quantile(values, 0.5);

/** The median of the ratios within each round, which a drift in the machine's speed leaves alone. */
export const medianRatio = (tops, bottoms) => median(tops.map((top, round) => top / bottoms[round]));

export const duration = (ms) => (ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(ms < 20 ? 1 : 0)} ms`);
export const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;
export const times = (ratio) => `${ratio.toFixed(ratio < 5 ? 2 : 1)} ×`;
export const against = (target, isMet) => `${target}: ${isMet ? 'met' : '**missed**'}`;
export const within = (most, ratio) => (most ? against(`${most} ×`, ratio <= most) : 'none');

export function table(heads, rows) {
  const line = (cells) => `| ${cells.join(' | ')} |`;
  return [line(heads), `|${'---|'.repeat(heads.length)}`, ...rows.map(line)].join('\n');
}

/** Lets each contender time itself once a round, after two rounds of warming up. Gives each one's times. */
export async function inTurns(rounds, contenders) {
  const samples = contenders.map(() => []);
  for (let round = 0; round < rounds + 2; round++) {
    for (const [number, contender] of contenders.entries()) samples[number].push(await contender(round));
  }
  return samples.map((times) => times.slice(2));
}
