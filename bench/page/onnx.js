// Writes an ONNX model of one operator in protobuf's wire format. The field numbers are those of onnx.proto.

const FLOAT = 1;

const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)]);
const integer = (field, value) => [field << 3, ...varint(value)];
const message = (field, ...parts) => [(field << 3) | 2, ...varint(parts.flat().length), ...parts.flat()];
const string = (field, text) => message(field, [...new TextEncoder().encode(text)]);

/** `c = operation(a, b)` on floats, all of one shape. */
export function model(operation, shape) {
  const extents = shape.map((extent) => message(1, integer(1, extent)));
  const type = message(2, message(1, integer(1, FLOAT), message(2, ...extents)));
  const tensor = (field, name) => message(field, string(1, name), type);
  const node = message(1, string(1, 'a'), string(1, 'b'), string(2, 'c'), string(4, operation));
  const graph = message(7, node, string(2, operation), tensor(11, 'a'), tensor(11, 'b'), tensor(12, 'c'));
  const [irVersion, opset] = [integer(1, 8), message(8, integer(2, 17))];
  return Uint8Array.from([...irVersion, ...graph, ...opset]);
}
