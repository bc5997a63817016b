# Play this with `segue stories/tour.yaml`, change anything, and save.
title: A tour of Segue
vars:
  sky: "#38bdf8"
  amber: "#fbbf24"
  rose: "#fb7185"
  mint: "#34d399"
  muted: "#94a3b8"
  glide: {tween: 1.1s, easing: [0.65, 0, 0.35, 1]}
  draw: {tween: 2s, easing: [0.45, 0, 0.2, 1]}
styles:
  caption: {fontSize: 40, weight: 600, y: 620}
story:
  - create@title: {text: Segue, fontSize: 150, weight: 700, y: 320, enter: {opacity: 0, y: +=30}, with: 800ms}
  - wait: 300ms
  - create@caption: {text: Stories that never cut, style: caption, color: $muted, weight: 400, y: 440, with: 800ms}
  - wait: 1.7s

  # Trim: only part of the stroke is drawn.
  - destroy: title
    exit: {opacity: 0, y: -=30}
    with: 500ms
  - morph@caption: {text: Strokes draw on, style: caption, color: white, with: $glide}
  - wait: 500ms
  - create@route:
      path: "M 160,480 C 300,480 300,160 470,160 S 640,470 810,470 S 980,240 1120,240"
      stroke: "linear-gradient(90deg, #818cf8, #38bdf8)"
      strokeWidth: 10
      cap: round
      trimEnd: 0
  - create@hero: {circle: 40, fill: $sky, enter: {scale: 0}, with: $snappy}
  - set: {route.trimEnd: 1, with: $draw}
  - motion@hero: {along: route, with: $draw}
  - wait: all
  - wait: 300ms

  # A morph replaces a sprite under the same name.
  - set: {route.trimStart: 1, with: 700ms}
  - wait: 400ms
  - morph@hero: {circle: 340, x: 640, y: 320, with: $glide}
  - morph@caption: {text: Outlines turn into one another, with: $glide}
  - wait: all
  - destroy: route
  - morph@hero: {star: 420, inner: 0.45, fill: $amber, with: $glide}
  - wait: 1.7s

  - morph@hero: {donut: 360, inner: 0.6, fill: $rose, with: $glide}
  - morph@caption: {text: Holes open, with: $glide}
  - wait: 1.5s
  - morph@hero: {circle: 360, with: $glide}
  - morph@caption: {text: Holes open and close, with: $glide}
  - wait: 1.5s

  - morph@hero: {rect: 300, fill: $mint, with: $glide}
  - morph@caption: {text: Solids grow their faces, with: $glide}
  - wait: hero
  - morph@hero: {cube: 360, with: $glide}
  - wait: 1.7s

  - morph@hero: {heart: 260x236, y: 300, fill: $rose, with: $bouncy}
  - morph@caption: {text: "Now edit stories/tour.yaml, and save", y: 520, with: $glide}
