# The same morph under each sizing. The dashed rectangle is the in-between box.
title: The five sizings
loop: 6s
vars:
  sizings: [resize, scale, clip, none, auto]
  slow: {tween: 2.2s, easing: sine-in-out}
children:
  title: {text: One morph under five sizings, fontSize: 52, weight: 700, y: 110}
story:
  - for@sizing:
      in: $sizings
      index: i
      stagger: 0
      do:
        - create@$sizing: {./sprites/badge: A, w: 190, h: 90, x: $(160 + 240 * i), y: 370}
        - create@box$(i):
            rect: [$(sizing.w + 12), $(sizing.h + 12)]
            x: $(sizing.x)
            y: 370
            stroke: "#64748b"
            strokeWidth: 1.5
            dash: 6
        - create@label$(i): {text: $sizing, fontSize: 32, color: "#cbd5e1", x: $(sizing.x), y: 590}
        - wait: 400ms
        - morph@$sizing: {./sprites/badge: B, tint: "#fbbf24", w: 130, h: 300, sizing: $sizing, with: $slow}
        - wait: 3s
        - morph@$sizing: {./sprites/badge: A, tint: "#38bdf8", w: 190, h: 90, sizing: $sizing, with: $slow}
