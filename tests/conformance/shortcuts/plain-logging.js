// hosts: node
// Plain data that fits on a line is printed directly. These are just inside that, and just outside.
const { inspect } = require('node:util');
for (let width = 56; width < 68; width++) console.log({ key: 'x'.repeat(width) }, ['x'.repeat(width), 1], { outer: { key: 'x'.repeat(width - 6) }, map: new Map() });
console.log({ a: { b: { c: { d: 1 } } }, e: { f: { g: {} } } }, [[[[]]], [[[1]]]], [1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 6, 7], [1, , 3]);
console.log({ n: -0, u: undefined, z: null, t: true, s: "it's", b: 'a\\b', l: 'a\nb', w: 'é', y: Symbol('y') }, { 'a-b': 1 }, { ['__proto__']: 1 }, { $: 1 });
console.log({ constructor: Map }, { get g() { return 1; } }, Object.defineProperty({}, 'hidden', { value: 1 }), Object.assign([1], { extra: 2 }), { [inspect.custom]: () => 'custom' });
const cycle = { inner: {} };
cycle.inner.back = cycle;
const deep = { a: { b: { c: [1] } }, d: [2] };
for (const options of [{ depth: 0 }, { depth: 1.5 }, { depth: -1 }, { depth: null }, { compact: 1 }, { compact: false }, { sorted: true }, { breakLength: 20 }, { breakLength: Infinity }]) console.log(inspect(deep, options), inspect({ z: 1, a: [] }, options));
console.log(cycle, inspect(['abcdef', 1000, 2], { maxStringLength: 3 }), inspect([1000, 2], { maxArrayLength: 1, numericSeparator: true }));
console.log([0, 1e12 + 7, -1e14, 8.64e15].map((time) => new Date(time).toISOString()).join(' '));
Object.defineProperty(Array.prototype, Symbol.toStringTag, { value: 'List', configurable: true });
console.log({ list: [1] });
delete Array.prototype[Symbol.toStringTag];
Array.prototype[inspect.custom] = () => 'an array';
console.log({ list: [1] });
