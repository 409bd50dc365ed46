// hosts: node
// Only the first evaluation of a class caches its private names, and each evaluation has names of its own.
const define = (Base = Object) => class extends Base {
  #value = 1;
  #double() { return 2 * this.#value; }
  static read(object) { return object.#value; }
  static write(object, value) { object.#value = value; }
  static double(object) { return object.#double(); }
  static has(object) { return #value in object; }
};
const classes = [define(), define()];
classes.push(define(classes[0]));
for (let round = 0; round < 2; round++) {
  for (const Maker of classes) {
    const object = new Maker();
    console.log(classes.map((Reader, index) => {
      try { Reader.write(object, index + 5); return `${Reader.has(object)} ${Reader.read(object)} ${Reader.double(object)}`; } catch (error) { return `${Reader.has(object)} ${error.name}`; }
    }).join(' | '));
  }
}
const Stamp = define(class { constructor(object) { return object; } });
const stamped = {};
new Stamp(stamped);
try { new Stamp(stamped); } catch (error) { console.log(error.name); }
console.log(Reflect.ownKeys(new classes[0]()));
