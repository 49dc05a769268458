// An empty draft has nothing to find fault with, so the ways to begin take the place of its verdict.

import { element, fill } from './dom';
import { pick } from './words';

const welcome = element('section', { id: 'source-welcome', hidden: true });

export function showWelcome(isBlank: boolean) {
  if (!welcome.isConnected) document.querySelector('main')?.prepend(welcome);
  welcome.hidden = !isBlank;
  const ways = [
    pick('Paste a kernel into the editor, as it is. It runs when you pause.', '把核函数原样粘贴到编辑器中，停止输入后即自动运行。'),
    pick('Drop an operator project, with op_host and op_kernel, or a sample with its main.', '拖入算子工程（含 op_host 和 op_kernel），或带 main 函数的完整样例。'),
    pick('Or choose one from Examples.', '也可以从“示例”中挑一个开始。'),
  ];
  fill(
    welcome,
    element('h2', {}, pick('Run your own kernel', '运行你自己的核函数')),
    element('ul', {}, ...ways.map((way) => element('li', {}, way))),
    element('p', { class: 'faint' }, pick('Nothing leaves this browser.', '源码不会离开浏览器。')),
  );
}
