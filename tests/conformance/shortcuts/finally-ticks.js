// hosts: node
// `finally` takes the same ticks whatever its callback returns, and looks for `then` as often as an engine does.
let tick = 0;
const count = () => { if (++tick < 12) queueMicrotask(count); };
count();
const show = (name, promise) => promise.then((value) => console.log(tick, name, typeof value), (reason) => console.log(tick, name, 'failed', reason));
show('primitive', Promise.resolve(1).finally(() => {}));
show('object returned', Promise.resolve(1).finally(() => ({})));
show('promise returned', Promise.resolve(1).finally(async () => { await null; }));
show('thenable returned', Promise.resolve(1).finally(() => ({ then(go) { go(); } })));
show('rejected', Promise.reject('why').finally(() => {}));
show('throws', Promise.resolve(1).finally(() => { throw 'instead'; }));
show('no function', Promise.resolve(1).finally(7));
show('watched value', Promise.resolve({ get then() { console.log(tick, 'then read'); } }).finally(function () { console.log(arguments.length); }));
setTimeout(() => {
  const then = Promise.prototype.then;
  show('patched meanwhile', Promise.resolve(1).finally(() => {
    Promise.prototype.then = function (...handlers) { console.log('then', handlers.length); return then.apply(this, handlers); };
  }));
});
