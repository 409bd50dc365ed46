// hosts: node
// Arrays, maps and dictionaries change how they are stored as they grow and shrink.
let seed = 11;
const random = (limit) => (seed = (seed * 16807) % 2147483647) % limit;
const digest = (text) => { let hash = 0; for (let i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) | 0; return hash; };
for (const limit of [3, 9, 40, 300]) {
  const list = [];
  let log = '';
  for (let step = 0; step < 1500; step++) {
    const items = Array.from({ length: random(4) ? 1 : random(limit) }, (_, i) => (i % 2 ? `s${step}` : [step]));
    switch (random(list.length > limit ? 12 : 7)) {
      case 0: case 1: log += list.push(...items); break;
      case 2: case 3: log += list.unshift(...items); break;
      case 4: log += list.splice(random(list.length + 1), random(3), ...items); break;
      case 5: case 7: log += list.shift(); break;
      case 6: case 8: log += list.pop(); break;
      case 9: list.length = random(list.length + 3); break;
      default: log += list.splice(random(list.length), random(limit));
    }
  }
  const map = new Map(), dictionary = {};
  let cursor = map.keys();
  for (let step = 0; step < 2000; step++) {
    const key = [`k${random(limit)}`, random(limit), NaN, -0][random(20) % 4];
    if (random(step % 1000 < 500 ? 4 : 40) > (step % 1000 < 500 ? 0 : 35)) { map.set(key, step); dictionary[key] = step; } else log += `${map.delete(key)}${delete dictionary[key]}`;
    const { value, done } = random(3) ? {} : cursor.next();
    if (done) cursor = map.keys();
    if (random(900) === 0) map.clear();
    log += `${value}${map.get(key)}${dictionary[key]}${map.size}`;
  }
  console.log(limit, digest(log), digest(`${list}${[...map]}${Object.entries(dictionary)}`));
}

// `Array.from` reads each index, wherever it is.
const source = { length: 3 };
console.log(Array.from(source, (item, i) => { source[i + 1] = `set by ${i}`; return item; }), Array.from(Object.create({ 0: 'inherited', length: 1 })));

// `for…in` skips keys that go, and spreading copies only what is enumerable.
const record = { a: 1, b: 2, c: 3, [Symbol('s')]: 4 };
for (const key in record) { console.log(key); delete record.b; record.d = 5; }
class Secret { #hidden = 1; shown = 2; static has(object) { return #hidden in object; } }
Secret.prototype.inherited = 3;
for (const key in new Secret()) console.log(key);
const copy = { ...Object.freeze({ a: 1 }) };
copy.a = 2;
console.log(copy, Secret.has({ ...new Secret() }), { ...{ get a() { return 1; } } }, { ...Object.defineProperty({}, 'a', { value: 1 }) });
const locked = Object.defineProperty({ 1: 'one' }, 'fixed', { value: 1, enumerable: true });
for (const key of ['fixed', 1]) { locked[key] = 2; console.log(delete locked[key], locked); }
const readers = [(object) => object.c, (object) => object.a];
for (const key of ['a', 'b', 'c', 'ab'.slice(1)]) {
  const object = { a: 1, get b() { return 2; }, c: 3 };
  readers.forEach((read) => read(object));
  delete object[key];
  object.a ??= 'again';
  console.log(object, readers.map((read) => read(object)));
}
const renamed = Object.defineProperty((a, b) => a + b, 'name', { value: 'other' });
console.log(renamed.bind(null, 1).name, ((a, b) => a).bind(null, 1).length, digest.bind().name);
Object.prototype[1] = 'everywhere';
console.log(Array.from({ length: 2 }).join());
