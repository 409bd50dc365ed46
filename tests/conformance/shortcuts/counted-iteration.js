// hosts: node
// Loops, patterns and spreads read a plain array by index, and a swap makes no array.
const growing = [1, 2];
for (const item of growing) { if (growing.length < 5) growing.push(item * 10); }
console.log(growing);
const shrinking = [1, 2, 3, 4];
for (const item of shrinking) console.log(item, shrinking.pop());
for (const item of [1, , 3]) console.log(item);
const lengthened = [];
const [first = lengthened.push('a', 'b'), second] = lengthened;
console.log(first, second);
const spread = [1, , 3];
((...items) => { spread.length = 0; console.log(items); })(...spread);

let left = 'l', right = 'r';
const pair = { set slot(value) { console.log('slot', value); throw 'refused'; } };
function swap() {
  [left, right] = [right, left];
  [, left = 'default'] = [left, undefined];
  try { [pair.slot, right] = [1, 2]; } catch (error) { console.log(error); }
  console.log(left, right);
}
swap();
const original = Array.prototype[Symbol.iterator];
Array.prototype[Symbol.iterator] = function* () { try { yield* 'xy'; } finally { closed++; } };
var closed = 0;
swap();
const most = Math.max(...[1, 2]);
Array.prototype[Symbol.iterator] = original;
console.log(closed, most);

for (const [dividend, divisor] of [[-4, 2], [-0, 3], [5, -3], [-5, 3], [2 ** 62, 7], [2 ** 70, 7], [5.5, 2], [1, 0], [3, Infinity]]) {
  console.log(dividend % divisor, dividend | 0, dividend >>> 1);
}
