// The work that the simulator and its peers are compared on. Each round's scenario differs from the one before.

const MATMUL = { operation: 'MatMul', shape: [1024, 1024] };
const ADD = { operation: 'Add', shape: [2 ** 24] };

const splitM = (dtype) => `kernel=splitm&M=1024&N=1024&K=1024&dtype=${dtype}&values=on`;
const baseM = (round) => `baseM=${round % 2 ? 64 : 128}`;

export const COMPARISONS = [
  {
    name: 'SplitM 1024³ in half, tiling edit',
    peer: MATMUL,
    scenario: (round) => `${splitM('half')}&${baseM(round)}`,
    targets: { page: 1, native: 2.5 },
  },
  {
    name: 'SplitM 1024³ in float, tiling edit',
    peer: MATMUL,
    scenario: (round) => `${splitM('float')}&${baseM(round)}`,
    targets: { page: 1, native: 2.5 },
  },
  {
    name: 'SplitM 1024³ in half, new inputs',
    peer: MATMUL,
    scenario: (round) => `${splitM('half')}&seed=${round + 2}`,
    targets: { page: 3 },
  },
  {
    name: 'Add of 2²⁴ floats, tiling edit',
    peer: ADD,
    scenario: (round) => `kernel=add&shape=${2 ** 24}&values=on&tileLength=${round % 2 ? 4096 : 2048}`,
    targets: { page: 1.25 },
  },
];

export const LARGE_ADD = { name: 'Add of 249 million', scenario: 'kernel=add&shape=249000000&values=off' };
export const LARGE_SPLITM = { name: 'SplitM 8192³', scenario: 'kernel=splitm&M=8192&N=8192&K=8192&values=off' };
