// The gutter that shows where the time goes. A solid bar is work and a hatched one is waiting, so colour adds nothing
// that their shapes do not say.

import { type Extension, RangeSet, StateEffect, StateField } from '@codemirror/state';
import { type BlockInfo, type EditorView, GutterMarker, type Tooltip, gutter, showTooltip } from '@codemirror/view';
import type { Advice, LineTime } from './bridge';
import { element, group, span, withCode } from './dom';
import { pick } from './words';

/** What one line of the file costs. */
export interface Heat {
  line: number;
  times: LineTime[];
  advice: Advice[];
}

export interface Scale {
  totalUs: number;
  /** The time that fills the gutter. */
  longestUs: number;
  /** The run has cube and vector cores, so a pipe's name does not say which. */
  isMix: boolean;
}

/** A line that takes less than this share of the longest has a tooltip, but no bar. */
const LEAST_SHARE = 0.01;

/** A line's pipes work at the same time, so it is as long as the longest of them. */
export const longest = (times: LineTime[]) => times.reduce((most, it) => (it.busyUs + it.waitUs > most.busyUs + most.waitUs ? it : most), { busyUs: 0, waitUs: 0 });

export const pipeName = ({ core, pipe }: LineTime, { isMix }: Scale) => (isMix ? `${core} ${pipe}` : pipe);
export const figure = (us: number) => (us === 0 ? '–' : us < 0.0005 ? '<0.001' : us.toFixed(us < 100 ? 3 : 1));
export const adviceWords = (advice: Advice, part: 'message' | 'hint' | 'gain') => withCode(pick(advice[part], advice.zh[part]));

export function bar({ busyUs, waitUs }: { busyUs: number; waitUs: number }, { longestUs }: Scale) {
  const part = (kind: string, us: number) => {
    const made = span(kind);
    made.style.width = `${(100 * us) / longestUs}%`;
    return us >= LEAST_SHARE * longestUs && made;
  };
  return span('heat-bar', part('heat-busy', busyUs), part('heat-wait', waitUs));
}

function role(pipe: string) {
  const roles: Record<string, string> = {
    S: pick('scalar code', '标量计算'),
    V: pick('vector instructions', '矢量计算'),
    MTE2: pick('loads from GM', '从 GM 搬入'),
    MTE3: pick('stores to GM', '搬出到 GM'),
    MTE1: pick('loads into L0', '搬入 L0'),
    M: pick('matrix multiplication', '矩阵乘'),
    FIX: pick('results out of L0C', '从 L0C 搬出'),
  };
  return roles[pipe];
}

function card({ times, advice }: Heat, scale: Scale) {
  const parts = times.flatMap((time) => [
    { time, kind: 'heat-busy', state: pick('is busy', '工作'), us: time.busyUs },
    { time, kind: 'heat-wait', state: pick('waits', '等待'), us: time.waitUs },
  ]);
  const row = ({ time, kind, state, us }: (typeof parts)[number]) => {
    const share = (100 * us) / scale.totalUs;
    const cells = [
      [span(`heat-key ${kind}`), element('b', {}, pipeName(time, scale)), ' ', state],
      [span('faint', role(time.pipe))],
      [`${figure(us)} µs`],
      [span('faint', share < 0.5 ? '<1%' : `${share.toFixed(0)}%`)],
    ];
    return element('tr', {}, ...cells.map((cell) => element('td', {}, ...cell)));
  };
  const rows = parts.filter(({ us }) => us > 0).sort((a, b) => b.us - a.us).map(row);
  const total = figure(scale.totalUs);
  return group(
    'heat-card',
    rows.length > 0 && element('table', {}, ...rows),
    rows.length > 0 && element('p', { class: 'faint' }, pick(`Mean of the cores, of an estimated ${total} µs.`, `各核平均；估算总耗时 ${total} µs。`)),
    ...advice.map((it) => element('p', { class: 'heat-advice' }, span('heat-mark'), ...adviceWords(it, 'message'), ' ', span('faint', ...adviceWords(it, 'gain')))),
  );
}

class Marker extends GutterMarker {
  constructor(readonly heat: Heat, readonly scale: Scale) {
    super();
  }

  override toDOM() {
    return group('heat', bar(longest(this.heat.times), this.scale), this.heat.advice.length > 0 && span('heat-mark'));
  }
}

/** Null takes the bars away. */
export const setHeat = StateEffect.define<{ lines: Heat[]; scale: Scale } | null>();
const explain = StateEffect.define<Tooltip | null>();

/** They are of the text that ran, so they go with the first edit. */
export const heatMarkers = StateField.define<RangeSet<Marker>>({
  create: () => RangeSet.empty as RangeSet<Marker>,
  update(markers, { docChanged, effects, newDoc }) {
    const given = effects.find((effect) => effect.is(setHeat))?.value;
    if (docChanged || given === null) return RangeSet.empty as RangeSet<Marker>;
    if (given === undefined) return markers;
    const lines = given.lines.filter(({ line }) => line <= newDoc.lines);
    return RangeSet.of(lines.map((heat) => new Marker(heat, given.scale).range(newDoc.line(heat.line).from)), true);
  },
});

const explained = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, { docChanged, effects, selection }) {
    const given = effects.find((effect) => effect.is(explain));
    return given ? given.value : docChanged || selection || effects.some((effect) => effect.is(setHeat)) ? null : tooltip;
  },
  provide: (field) => showTooltip.from(field),
});

function close(view: EditorView) {
  if (view.state.field(explained)) view.dispatch({ effects: explain.of(null) });
  return false;
}

function open(view: EditorView, { from }: BlockInfo) {
  if (view.state.field(explained)?.pos === from) return false;
  const { value: marker, from: found } = view.state.field(heatMarkers).iter(from);
  if (!marker || found !== from) return close(view);
  view.dispatch({ effects: explain.of({ pos: from, create: () => ({ dom: card(marker.heat, marker.scale) }) }) });
  return false;
}

export const heatGutter: Extension = [
  heatMarkers,
  explained,
  gutter({ class: 'heat-gutter', markers: (view) => view.state.field(heatMarkers), domEventHandlers: { mousemove: open, click: open, mouseleave: close } }),
];
