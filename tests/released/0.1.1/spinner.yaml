# A loop. Export it as a GIF, or use it in another story as the type `./spinner`.
size: 240x240
background: none
loop: 1.6s
params: {tint: "#38bdf8"}
defaults:
  circle: {strokeWidth: 18, cap: round}
children:
  track: {circle: 180, stroke: $tint, opacity: 0.15}
  runner: {circle: 180, stroke: $tint, trimEnd: 0.04}
story:
  - set: {runner.rotation: 360, with: {tween: 1.6s, easing: linear}}
  - set: {runner.trimEnd: 0.7, with: {tween: 800ms, repeat: 2, yoyo: true}}
  - set: {runner.trimOffset: 1, with: {tween: 1.1s, delay: 500ms}}
