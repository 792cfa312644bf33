import { render } from 'preact';
import 'uplot/dist/uPlot.min.css';
import './styles/base.css';
import './styles/layout.css';
import './styles/forms.css';
import './styles/data.css';
import { takeKeyFromUrl } from './api.js';
import { App } from './app.js';
import { startBeating } from './load.js';
import { hasUnsavedEdits } from './programs/edits.js';

void takeKeyFromUrl();
addEventListener('hashchange', takeKeyFromUrl);
addEventListener('beforeunload', (event) => hasUnsavedEdits() && event.preventDefault());
startBeating();
render(<App />, document.body);
