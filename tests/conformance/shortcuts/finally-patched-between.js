// hosts: node
// `finally` leaves out the promise that it would adopt, unless the built-ins change before the adoption.
Promise.resolve('value').finally(() => queueMicrotask(() => {
  Object.defineProperty(Promise.prototype, 'constructor', { get() { console.log('constructor read'); return Promise; } });
})).then(console.log);
