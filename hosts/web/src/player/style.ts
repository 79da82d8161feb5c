export const STYLE = `
:host {
  display: block; position: relative; width: 100%; aspect-ratio: var(--aspect, 16 / 9);
  container-type: size; overflow: hidden; outline: none; background: #000; color: #fff;
  font: 14px/1.35 system-ui, sans-serif; user-select: none; -webkit-user-select: none;
  -webkit-tap-highlight-color: transparent; color-scheme: dark;
  --accent: var(--timeline-accent, #ffb547);
}
:host([hidden]), [hidden] { display: none !important; }
:host([backdrop="none"]) { background: none; }
* { box-sizing: border-box; }
.frame {
  position: absolute; inset: 0; margin: auto; container-type: size;
  width: min(100cqw, 100cqh * var(--aspect, 16 / 9)); height: min(100cqh, 100cqw / (var(--aspect, 16 / 9)));
}
canvas, .fade { position: absolute; inset: 0; width: 100%; height: 100%; }
.fade { background: #000; opacity: 0; pointer-events: none; }
button, select { font: inherit; color: inherit; border: 0; background: none; padding: 0; cursor: pointer; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
:host(:focus-visible:not(:fullscreen)) .ui { box-shadow: inset 0 0 0 2px var(--accent); }
svg { width: 22px; height: 22px; fill: currentColor; display: block; flex: none; }
.ui { position: absolute; inset: 0; pointer-events: none; }
.ui button, .ui select, .ui input, .error, .shown .bar { pointer-events: auto; }

.story {
  position: absolute; inset: 8px 4% max(5%, (100cqh - 100cqw / (var(--aspect, 16 / 9))) / 2 + 8px);
  display: flex; flex-direction: column; align-items: center; justify-content: end; gap: 8px;
  font-size: clamp(13px, min(2.7cqw, 4.8cqh), 40px); transition: padding 0.2s;
}
.shown .story { padding-bottom: max(0px, 60px - 5cqh); }
.subtitles { display: grid; gap: 4px; justify-items: center; }
.subtitles p {
  margin: 0; padding: 0.2em 0.6em; border-radius: 0.35em; background: #000b; max-width: 36em;
  text-align: center; white-space: pre-line; overflow-wrap: anywhere; text-wrap: balance;
}
.subtitles bdi { color: var(--accent); font-weight: 600; margin-inline-end: 0.5em; }
.choices { display: flex; flex-wrap: wrap; justify-content: center; gap: 8px; overflow: auto; padding: 3px; }
.choices:empty { display: none; }
.choices button {
  display: flex; align-items: center; gap: 0.55em; min-height: 38px; padding: 0.35em 1em 0.35em 0.5em;
  border-radius: 0.55em; background: #fffffff2; color: #16181d; font-weight: 600; font-size: 0.92em;
  box-shadow: 0 1px 3px #0006; overflow-wrap: anywhere; animation: rise 0.25s ease-out;
}
.choices button:hover { background: var(--accent); }
kbd { font: inherit; font-size: 0.75em; min-width: 1.7em; padding: 0.15em; border-radius: 0.35em; background: #0002; }
@keyframes rise { from { opacity: 0; scale: 0.92; } }

.bar {
  position: absolute; inset: auto 0 0; padding: 16px 8px 2px; display: flex; flex-wrap: wrap; align-items: center;
  background: linear-gradient(transparent, #0006 35%, #000b); opacity: 0; transition: opacity 0.2s;
}
.shown .bar, .bar:has(:focus-visible) { opacity: 1; }
.ui:not(.shown) .bar * { pointer-events: none; }
.bar button { width: 40px; height: 36px; display: grid; place-items: center; border-radius: 8px; }
.bar button:hover, select:hover { background: #fff2; }
.captions[aria-pressed="false"] { opacity: 0.45; }
select { height: 32px; padding: 0 4px; border-radius: 8px; max-width: 9em; font-size: 13px; }
option { background: #222; }
.time { flex: 1; min-width: 0; overflow: hidden; margin-inline-start: 4px; font-size: 13px; font-variant-numeric: tabular-nums; white-space: nowrap; }
.time span { opacity: 0.7; }
@container (width < 380px) { .time span { display: none; } select { max-width: 6em; } }
.scrub { position: relative; flex: 0 0 100%; height: 16px; }
.rail, .waits { position: absolute; inset: 6px 7px; border-radius: 2px; }
.rail { background: linear-gradient(90deg, var(--accent) var(--played, 0%), #fff5 0); }
.waits i { position: absolute; top: -2px; width: 8px; height: 8px; translate: -4px; rotate: 45deg; background: #fff; }
input { appearance: none; position: absolute; inset: -8px 0; width: 100%; height: 32px; margin: 0; background: none; cursor: pointer; touch-action: none; }
input::-webkit-slider-thumb { appearance: none; width: 14px; height: 14px; border-radius: 50%; background: #fff; box-shadow: 0 0 3px #0008; }
input::-moz-range-thumb { width: 14px; height: 14px; border: 0; border-radius: 50%; background: #fff; }

.chips { position: absolute; top: 10px; left: 10px; display: flex; gap: 6px; }
.chips button { display: flex; align-items: center; gap: 6px; height: 32px; padding: 0 12px 0 9px; border-radius: 16px; background: #000a; font-size: 13px; }
.chips svg { width: 18px; height: 18px; }
.start {
  position: absolute; inset: 0; margin: auto; width: clamp(52px, 11cqw, 84px); height: clamp(52px, 11cqw, 84px);
  display: grid; place-items: center; border-radius: 50%; background: #000a; box-shadow: 0 0 0 1.5px #fff6; transition: 0.15s;
}
.start svg { width: 55%; height: 55%; }
.start:hover { background: var(--accent); color: #16181d; }
.loading { position: absolute; inset: 0; display: grid; place-content: center; gap: 10px; text-align: center; font-size: 13px; color: #fffb; background: #0d0f14; }
.loading div { width: min(220px, 50cqw); height: 4px; border-radius: 2px; background: linear-gradient(90deg, var(--accent) var(--loaded, 0%), #fff3 0); }
.error {
  position: absolute; inset: 0; margin: 0; padding: 16px; overflow: auto; background: #1a1114; color: #ffd7d7;
  font: 13px/1.5 ui-monospace, monospace; white-space: pre-wrap; user-select: text; -webkit-user-select: text;
}
@media (prefers-reduced-motion) { * { transition: none !important; animation: none !important; } }
`;
