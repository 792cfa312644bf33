import { render } from 'preact';
import 'uplot/dist/uPlot.min.css';
import './styles/base.css';
import './styles/layout.css';
import './styles/data.css';
import { takeKeyFromUrl } from './api.js';
import { App } from './app.js';

takeKeyFromUrl();
addEventListener('hashchange', takeKeyFromUrl);
render(<App />, document.body);
