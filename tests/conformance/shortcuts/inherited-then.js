// hosts: node
// An object skips the look-up of `then` only while nothing on its chain has one.
class Result { constructor(id) { this.id = id; } }
const give = async (value) => value;
const giveLater = async (value) => { await null; return value; };
const giveSometimes = async (value) => { if (value === 0) await null; return value; };
async function all(name, make) {
  const outcomes = [await make(), await give(make()), await giveLater(make()), await giveSometimes(make()), await Promise.resolve().then(make)];
  console.log(name, outcomes.map((outcome) => outcome.id ?? outcome).join());
}
(async () => {
  await all('none', () => new Result(1));
  Result.prototype.then = function (resolve) { resolve('class'); };
  await all('on the class', () => new Result(2));
  delete Result.prototype.then;
  await all('deleted', () => new Result(3));
  await all('computed', () => ({ ['th' + 'en'.trim()](resolve) { resolve('computed'); } }));
  await all('function', () => Object.assign(() => {}, { then(resolve) { resolve('function'); } }));
  Object.defineProperty(Array.prototype, 'then', { get: () => (resolve) => resolve('array'), configurable: true });
  await all('on arrays', () => []);
  delete Array.prototype.then;
  const orphan = Promise.resolve().then(() => orphan);
  const report = (error) => console.log(error.message);
  orphan.catch(report);
  await new Promise(function (resolve) { console.log(typeof arguments[1]); resolve(); });
  await new Promise((...both) => both[1]('rest')).catch(console.log);
  await new Promise((resolve) => { throw 'thrown'; }).catch(console.log);
  await new Promise((resolve) => { resolve('resolved first'); throw 'ignored'; }).then(console.log);
})();
