// hosts: node
// An async generator hands an item straight to the next stage only when no other job or request comes first.
async function* source() {
  try { yield Promise.reject('bad item'); } catch (reason) { console.log('caught', reason); }
  yield { then(resolve) { resolve('thenable'); } };
  yield 1;
  yield { plain: true };
  yield 2;
  yield 3;
}
async function* relay(name, items) { for await (const item of items) { console.log(name, item); yield item; } }
async function run(disturb) {
  const first = source();
  const middle = relay('middle', first);
  let count = 0;
  for await (const item of relay('last', middle)) {
    console.log('got', item);
    disturb(++count, first, middle);
  }
}
run(() => {})
  .then(() => run(() => { let left = 5; const again = () => { console.log('other', left); if (--left) queueMicrotask(again); }; again(); }))
  .then(() => run((count, first, middle) => {
    if (count === 1) queueMicrotask(() => queueMicrotask(() => middle.next().then((result) => console.log('stolen', result))));
    if (count === 2) first.return('early').then((result) => console.log('ended', result));
  }));
