// hosts: node
// Strings that grow in one buffer, or are slices of it, must never see each other's text.
let seed = 7;
const random = (limit) => (seed = (seed * 16807) % 2147483647) % limit;
const digest = (text) => { let hash = 0; for (let i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) | 0; return hash; };
const pool = ['', 'a', 'é', 'x'.repeat(70), 'long '.repeat(130), '→'.repeat(40), 'plain', 'é then only ASCII, for long enough to be shared'.slice(1)];
const pick = () => pool[random(pool.length)];
let total = 0;
for (let round = 1; round <= 2000; round++) {
  let text = random(3) ? pool[pool.length - 1 - random(3)] : pick();
  switch (random(9)) {
    case 0: text += pick(); break;
    case 1: text += `<${round}|${-round / 8}|${null}>`; break;
    case 2: text += 'id-' + round + '-' + pick().slice(0, 9); break;
    case 3: text = text.slice(random(text.length + 1)); break;
    case 4: text = `${pick().slice(0, 600)}[${text}]`; break;
    case 5: text += 'q'; break;
    case 6: text = [text, round, pick()].join(random(9) ? ', ' : '·'); break;
    case 7: text = text.padStart(text.length + random(200), 'ab').padEnd(random(300), random(9) ? '-' : '–'); break;
    default: text += 'tail '.repeat(random(90));
  }
  pool.push(text.length > 3000 ? text.slice(0, random(200)) : text);
  if (pool.length > 40) total = (total * 3 + digest(pool.splice(8 + random(30), 1)[0])) | 0;
  if (round % 1000 === 0) console.log(total, pool.map(digest).reduce((a, b) => a ^ b));
}

// The left side of `+=` is read first and converted last.
const noisy = (name) => ({ valueOf() { console.log('valueOf', name); return name; }, toString() { console.log('toString', name); return name; } });
let sum = noisy('left');
sum += `${noisy('a')}${(sum = 'ignored', noisy('b'))}`;
let chain = noisy('first');
chain += noisy('c') + '-' + noisy('d');
let number = 1;
number += `${2}`;
console.log(sum, chain, number, `${2 ** 53}|${-(2 ** 40)}|${-0}|${1e21}|${-1.2345678901234567e-7}`);
try { let symbol = Symbol('s'); symbol += `${1}`; } catch (error) { console.log(error.message); }

// Equal texts are equal keys, however they are stored.
const keys = new Set();
for (let length = 0; length < 40; length++) keys.add('k'.repeat(length)).add(('é' + 'k'.repeat(length)).slice(1));
console.log(keys.size, 'abc'.charCodeAt(-0), 'abc'.charAt(1.5), 'abc'.charCodeAt(2 ** 32), 'abc'[3], 'aé'[1], 'abc'.charAt(-1));
const looped = [1, 2];
looped.push([looped, 3], { toString() { throw new Error('stop'); } });
try { looped.join(); } catch { looped.pop(); }
console.log(looped.join('-'));
