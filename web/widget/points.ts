// widget-points.js. It has its own copy of what it shares with widget.js, so the two meet only in `Host` and the
// methods of `Controller`. A browser can hold widget.js from before an upgrade for some minutes.
export { shop } from './shop/shop.js';
export { statement } from './statement/statement.js';
export { tasks } from './tasks/tasks.js';
