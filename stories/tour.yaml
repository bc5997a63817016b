# Play this with `segue stories/tour.yaml`, change anything, and save.
title: A tour of Segue
vars:
  sky: "#38bdf8"
  amber: "#fbbf24"
  rose: "#fb7185"
  glide: {tween: 1s, easing: [0.65, 0, 0.35, 1]}
  draw: {tween: 1.4s, easing: [0.45, 0, 0.2, 1]}
styles:
  caption: {fontSize: 36, color: "#94a3b8", y: 630}
story:
  - create@route:
      path: "M 140,470 C 260,470 220,150 370,150 S 470,480 560,450 S 600,310 640,310"
      stroke: "linear-gradient(90deg, #818cf8, #38bdf8)"
      strokeWidth: 10
      cap: round
      trimEnd: 0
  - create@hero: {circle: 40, fill: $sky}
  - create@caption: {text: Strokes draw on, style: caption}
  - set: {route.trimEnd: 1, with: $draw}
  - motion@hero: {along: route, with: $draw}
  - wait: all
  - set: {route.trimStart: 1, with: 500ms}
  - wait: 300ms

  # A morph replaces a sprite under the same name.
  - morph@hero: {star: 420, inner: 0.45, x: 640, y: 310, fill: $amber, with: $glide}
  - morph@caption: {text: Shapes turn into shapes, with: $glide}
  - wait: 1.3s
  - destroy: route
  - morph@hero: {text: Segue, fontSize: 220, weight: 700, with: $glide}
  - morph@caption: {text: Shapes turn into words, with: $glide}
  - wait: 1.5s

  # Between two texts, what both have glides.
  - morph@hero: {text: Watch Segue move, fontSize: 72, color: white, with: $glide}
  - morph@caption: {text: Words find their places, with: $glide}
  - wait: 1.2s
  - morph@hero: {text: Watch Segue make words move, with: $glide}
  - wait: 1.4s
  - destroy: hero
    with: 250ms
  - wait: 250ms

  - create@hero: {math: a^2 + b^2 = c^2, y: 310, fontSize: 130, color: $sky, revealBy: stroke, enter: {reveal: 0}, with: 1s}
  - morph@caption: {text: Terms find their places, with: 600ms}
  - wait: 1.2s
  - morph@hero: {math: 'a = \sqrt{c^2 - b^2}', with: $draw}
  - wait: 2s

  - morph@hero:
      code: |
        def price(item):
            return db.price(item)
      language: python
      fontSize: 48
      color: white
      with: 600ms
  - morph@caption: {text: Tokens find their places, with: 600ms}
  - wait: 1.1s
  - morph@hero:
      code: |
        def price(item, cache):
            if item not in cache:
                cache[item] = db.price(item)
            return cache[item]
      with: $draw
  - wait: 2.2s

  - morph@hero:
      diagram: |
        flowchart LR
          api[API] --> db[(Prices)]
      fontSize: 48
      accent: $sky
      with: 600ms
  - morph@caption: {text: Diagrams grow, with: 600ms}
  - wait: 1s
  - morph@hero:
      diagram: |
        flowchart LR
          web([Web]) --> api[API] --> db[(Prices)]
          api -.-> cache[Cache]
      with: $draw
  - wait: 2s
  - destroy: hero
    with: 250ms
  - wait: 250ms

  - create@hero: {heart: 260x236, y: 310, fill: $rose, enter: {scale: 0}, with: $bouncy}
  - morph@caption: {text: "Now edit stories/tour.yaml, and save", color: white, with: 600ms}
  - wait: 1.8s
