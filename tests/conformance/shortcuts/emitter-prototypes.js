// hosts: node
// A new emitter gets its properties in one step, unless a prototype has a say in them.
const EventEmitter = require('node:events');
class Limited extends EventEmitter {}
Limited.prototype._maxListeners = 3;
class Watched extends EventEmitter {
  set _eventsCount(count) { console.log('count', count); this.count = count; }
  get _eventsCount() { return this.count; }
}
class Overriding extends EventEmitter {
  on(name, listener) { console.log('on', name, typeof listener.listener); return super.on(name, listener); }
  removeListener(name, listener) { console.log('removeListener', name); return super.removeListener(name, listener); }
}
for (const Class of [EventEmitter, Limited, Watched, Overriding, EventEmitter]) {
  const emitter = new Class();
  const heard = (value) => console.log('heard', value);
  emitter.once('first', heard).on(0, heard).on('last', heard);
  const [wrapper] = emitter.rawListeners('first');
  console.log(emitter.getMaxListeners(), Object.keys(emitter).sort(), Object.keys(wrapper), wrapper.listener === heard);
  console.log(emitter.emit('fir' + 'st'.slice(), 1), emitter.emit('first', 2), wrapper(3), emitter.emit('0', 4));
  emitter._events.direct = heard;
  emitter.off('last', heard).emit('direct', 5);
  console.log(emitter.eventNames());
}
EventEmitter.captureRejections = true;
new EventEmitter().on('error', (error) => console.log('captured', error)).on('fail', async () => { throw 'this'; }).emit('fail');

// Nor do its listeners take the short way if anything listens for them, or has taken over where they are kept.
const note = (...values) => console.log(...values.map((value) => (typeof value === 'function' ? 'function' : value)));
const busy = new EventEmitter().on('error', note);
busy.emit('error', 'unmonitored');
busy.on(EventEmitter.errorMonitor, () => note('monitored')).emit('error', 'last');
const curious = new EventEmitter().on('newListener', note).on('removeListener', note);
curious.once('tick', note).emit('tick', 1);
const heir = new EventEmitter();
heir._events = Object.create({ inherited: note });
heir._eventsCount = 5;
note(heir.emit('inherited', 2), heir.on('own', note)._eventsCount);
const sealed = new EventEmitter().on('kept', note).on('gone', note);
Object.seal(sealed._events);
for (const change of [() => sealed.on('new', note), () => sealed.off('gone', note)]) try { change(); } catch (error) { note(error.name); }
try { new EventEmitter().emit('error', new Error('unheard')); } catch (error) { note(error.message); }
