// widget.js. It defines all four elements, but holds the code of the calendar alone.
import { calendar } from './calendar.js';
import { BaseElement } from './element.js';
import { pointsElement } from './points-element.js';

class CalendarElement extends BaseElement {
  protected prepare(): void {
    this.start(calendar);
  }
}

const ELEMENTS = {
  'daybit-calendar': CalendarElement,
  'daybit-tasks': pointsElement('tasks'),
  'daybit-shop': pointsElement('shop'),
  'daybit-statement': pointsElement('statement'),
};

for (const [tag, element] of Object.entries(ELEMENTS))
  if (!customElements.get(tag)) customElements.define(tag, element);
