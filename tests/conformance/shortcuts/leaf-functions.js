// hosts: node
// A function that calls nothing is put on the stack only when one of its operations throws or runs other code.
const frames = (error) => error.stack.split('\n').slice(1, 4).map((line) => line.match(/at (?:\S+ )?(?:\S*?\.)?(\w+) \(.*:(\d+):\d+\)/)?.slice(1).join(':')).join(' ');
function read(object) { return object.value; }
function sum(left, right) {
  return left + right;
}
function outer(run) { return run(); }
function reading() { return read(null); }
function converting() { return sum(1, { valueOf: function valueOf() { throw new Error(); } }); }
for (const run of [reading, converting]) {
  for (let i = 0; i < 3; i++) read({ value: sum(i, i) });
  try { outer(run); } catch (error) { console.log(frames(error)); }
}
const endless = Object.defineProperty({}, 'value', { get() { return read(this); } });
try { read(endless); } catch (error) { console.log(error.message); }

// The callee is guessed from the method's name.
class Box { constructor(item) { this.item = item; } open() { return this.item; } get size() { return 1; } }
const others = [new Box('box'), { open: Math.abs.bind(null, -2), size: 3 }, new (class extends Box { get size() { return 4; } })('sub'), Object.assign(new Map([[1, 2]]), { open: String })];
for (let round = 0; round < 2; round++) for (const each of others) console.log(each.open(), each.size);
try { ({ open: 1 }).open(); } catch (error) { console.log(error.name); }

const lists = [[1], Object.freeze([1]), { length: 5, push: Array.prototype.push }, Object.assign([], { push: Array.prototype.unshift }), { push: (item) => item }];
for (const list of lists) {
  try { console.log(list.push('x'), list.length); } catch (error) { console.log(error.message); }
}
const frozenMeanwhile = [];
try { frozenMeanwhile.push(Object.freeze(frozenMeanwhile)); } catch (error) { console.log(error.message); }

async function passOn(value) { return value; }
function resolving() { return passOn(Object.defineProperty({}, 'then', { get: function get() { throw new Error(); } })); }
resolving().catch((error) => console.log(/passOn/.test(error.stack)));
