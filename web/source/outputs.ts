// With several outputs: each one's verdict, and the choice of the one that the map and the tables show.

import type { Output, Run } from './bridge';
import { element, fill, icon, span } from './dom';
import type { Project } from './project';
import { grouped, pick } from './words';

export function verdict({ values, against, isVacuous }: Output) {
  const isUnverified = values.verdict === 'skipped' || (isVacuous && values.mismatches === 0);
  const wrong = grouped(values.mismatches);
  const title = against ? pick(`Against ${against}`, `对照 ${against}`) : undefined;
  const words =
    isUnverified ? pick('not verified', '未验证')
    : values.mismatches > 0 ? pick(`${wrong} wrong`, `${wrong} 个错误`)
    : pick('matches', '正确');
  const tone = isUnverified ? 'dash' : values.mismatches > 0 ? 'cross' : 'check';
  return element('span', { class: `output-verdict ${tone}`, title }, icon(tone), words);
}

export function choose(project: Project, name: string) {
  project.set(['map', name]);
  project.finishEdit();
}

export function showOutputs(run: Run | undefined, project: Project) {
  const place = document.getElementById('source-outputs');
  if (!place || run?.blocks === null) return;
  const outputs = run?.view.outputs ?? [];
  const button = (output: Output, position: number) =>
    element(
      'button',
      { id: `output-${position}`, 'aria-pressed': output.name === run?.view.shown, click: () => choose(project, output.name) },
      span('mono', output.name),
      verdict(output),
    );
  const label = pick('Output', '输出');
  const choices = element('div', { class: 'segmented', role: 'group', 'aria-label': label }, ...outputs.map(button));
  fill(place, ...(outputs.length > 1 ? [span('faint', label), choices] : []));
}
