// hosts: node
// Rounding and digits come from integer arithmetic where that is exact, so these are the edges of where it is.
const edges = [0, 0.5, 1.5, 2.5, 0.49999999999999994, 1.005, 1.45, 9.995, 0.000001, 5e-324, 1e-23, 123456.789, 2 ** 31, 2 ** 51 + 0.5, 2 ** 52 - 0.5, 2 ** 52, 2 ** 53, 1.8446744073709552e19, 1e21, Infinity, NaN];
console.log([0.001, 0.0001, 0.1 + 0.2, -0.25, 10.1, 100.01, 1.0005, 999999999999.999, -999999999999.999, 1e12 + 0.5, 4.35 * 100].join(' '));
for (const number of edges.flatMap((size) => [size, -size])) {
  console.log(Math.floor(number), Math.ceil(number), Math.trunc(number), Math.round(number), Math.max(number, 0), Math.min(-0, number));
  console.log([0, 1, 2, 7, 19, 20].map((places) => number.toFixed(places)).join(' '), `${number}`, Math.trunc(number).toString(2), Math.trunc(number % 2 ** 53).toString(36));
}
