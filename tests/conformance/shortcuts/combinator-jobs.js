// hosts: node
// An element's job is left out only while another element is pending, so the result settles at the same tick.
const ticks = (name, count) => { let p = Promise.resolve(); for (let i = 1; i <= count; i++) p = p.then(() => console.log(name, i)); return p; };
const later = async (value, count) => { while (count--) await null; return value; };
const failing = async (reason, count) => { while (count--) await null; throw reason; };
const show = (name, promise) => promise.then((value) => console.log(name, JSON.stringify(value)), (error) => console.log(name, 'failed', error.errors ?? error));

(async () => {
  await null;
  show('all', Promise.all([later(1, 1), later(2, 3), 3, later(4, 2)]));
  const twice = later('twice', 2);
  show('same promise', Promise.all([twice, twice, later(5, 1)]));
  show('rejected between', Promise.all([later(1, 1), failing('no', 2), later(3, 4)]));
  show('settled', Promise.allSettled([later(1, 2), failing('no', 1), Promise.reject('early')]));
  show('any', Promise.any([failing('a', 1), failing('b', 3), failing('c', 2)]));
  show('race', Promise.race([later('slow', 3), later('quick', 2), failing('late', 4)]));
  await ticks('plain', 7);

  // An element with its own `then` reports at once, between another element's settling and that one's job.
  let report, wake;
  const odd = Promise.resolve();
  odd.then = (onFulfilled) => { report = onFulfilled; };
  show('mixed', Promise.all([new Promise((resolve) => { wake = resolve; }), odd]));
  await null;
  wake('plain');
  report('odd');
  report('again');
  await ticks('mixed', 3);

  const given = [];
  const spy = () => Object.assign(Promise.resolve(), { then(resolve, reject) { given.push([resolve, reject]); } });
  show('shared', Promise.race([spy(), spy(), later('too late', 2)]));
  console.log(given[0][0] === given[1][0], given[0][1] === given[1][1], given[0][0].length, JSON.stringify(given[0][0].name));
  given[1][0](later('adopted', 4));
  given[0][1]('ignored');
  await ticks('race', 9);
})();
