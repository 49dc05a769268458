// In the page: onnxruntime-web and TensorFlow.js on their wasm back ends, with one thread and float32.

import * as ort from '../node_modules/onnxruntime-web/dist/ort.wasm.min.mjs';
import { model } from './onnx.js';

const TFJS = '/bench/node_modules/@tensorflow/';

const load = (src) =>
  new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement('script'), { src, onload, onerror })));

await load(`${TFJS}tfjs-core/dist/tf-core.min.js`);
await load(`${TFJS}tfjs-backend-wasm/dist/tf-backend-wasm.min.js`);
const { tf } = window;
tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
await tf.setBackend('wasm');
ort.env.wasm.numThreads = 1;

let work;

export async function prepare({ operation, shape }) {
  const length = shape.reduce((product, extent) => product * extent);
  const [a, b] = [0, 1].map(() => new Float32Array(length).map(() => 2 * Math.random() - 1));
  const products = () => a.subarray(0, shape[1]).reduce((sum, a, k) => sum + a * b[k * shape[1]], 0);
  work = {
    first: operation === 'Add' ? a[0] + b[0] : products(),
    session: await ort.InferenceSession.create(model(operation, shape), { executionProviders: ['wasm'] }),
    feeds: { a: new ort.Tensor('float32', a, shape), b: new ort.Tensor('float32', b, shape) },
    operator: operation === 'Add' ? tf.add : tf.matMul,
    tensors: [tf.tensor(a, shape), tf.tensor(b, shape)],
  };
}

function check(result) {
  if (!(Math.abs(result[0] - work.first) < 1e-3)) throw new Error(`a peer gave ${result[0]} for ${work.first}`);
}

/** `session.run` copies the inputs in and the result out. There is no way round that. */
export async function timeOnnxRuntime() {
  const start = performance.now();
  const { c } = await work.session.run(work.feeds);
  const elapsed = performance.now() - start;
  check(c.data);
  return elapsed;
}

/** The inputs are in wasm memory already. Gives the time of the operator alone, and with its result read. */
export function timeTensorFlow() {
  const start = performance.now();
  const c = work.operator(...work.tensors);
  const operator = performance.now() - start;
  const result = c.dataSync();
  const whole = performance.now() - start;
  check(result);
  c.dispose();
  return { operator, whole };
}
