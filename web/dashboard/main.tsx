import { render } from 'preact';
import 'uplot/dist/uPlot.min.css';
import './styles/base.css';
import './styles/layout.css';
import './styles/forms.css';
import './styles/data.css';
import './styles/books.css';
import './styles/editor.css';
import './styles/user.css';
import { takeKeyFromUrl } from './api.js';
import { App } from './app.js';
import { startRefreshing } from './load.js';
import { hasUnsavedEdits } from './programs/edits.js';

void takeKeyFromUrl();
addEventListener('hashchange', takeKeyFromUrl);
addEventListener('beforeunload', (event) => hasUnsavedEdits() && event.preventDefault());
startRefreshing();
render(<App />, document.body);
