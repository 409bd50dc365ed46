// hosts: node
// Some built-in methods are done in line, but only for the original function and its commonest arguments.
const odd = [0, -0, 1.5, -2.5, NaN, '3', undefined, { valueOf: () => 7 }];
const show = (label) => {
  for (const value of odd) {
    console.log(label, Math.abs(value), Math.ceil(value), Math.floor(value), Math.round(value), Math.trunc(value), Math.imul(value, 3));
    console.log(Math.max(value, -0), Math.max(0, value), Math.min(value, 0), Math.min(-0, value), Math.max(value), Math.min(9, 8, value), 'aé'.charCodeAt(value));
  }
  const holey = [, 1, ,], like = { length: 1, 0: 'only', pop: [].pop, shift: [].shift };
  console.log(holey.pop(), holey.shift(), holey.length, [].pop(), like.pop(), like.shift(), like.length);
  const map = new Map([[0, 'zero'], [undefined, 'none']]);
  console.log(map.get(-0), map.get(), map.get(1), new WeakMap([[map, 'weak']]).get(map), Object.assign(new Map(), { ['g' + 'et']: String }).get(4));
};
show('original');
for (const attempt of [() => Object.freeze([1]).pop(), () => ({ ...{ get: 1 }, ['g' + 'et']: Map.prototype.get }).get(1)]) try { attempt(); } catch (error) { console.log(error.name); }
[Math.floor, Math.ceil, Math.max, Math.min] = [Math.ceil, Math.floor, Math.min, Math.max];
[Array.prototype.pop, String.prototype.charCodeAt] = [Array.prototype.shift, String.prototype.charAt];
show('swapped');

// A callback that calls nothing runs without an entry on the stack, unless it fails.
function second(item) { return item.a.b; }
try { [{}].map(second); } catch (error) { console.log(/at second/.test(error.stack)); }
class Even { static [Symbol.hasInstance](number) { return number % 2 === 0; } }
console.log(2 instanceof Even, 3 instanceof Even, [] instanceof Array.bind().bind());
const [sloppy, strict] = [function () { return arguments; }, function () { 'use strict'; return arguments; }];
console.log(sloppy(1).callee === sloppy, Reflect.ownKeys(sloppy(1)), Reflect.ownKeys(strict(1)), [...strict(1, 2)]);
