import '@vscode/codicons/dist/codicon.css';
import './styles/controls.css';
import './styles/home.css';
import './styles/run.css';
import './styles/timeline.css';
import './styles/markdown.css';
import { render } from 'preact';
import { App } from './app';

render(<App />, document.getElementById('root')!);
