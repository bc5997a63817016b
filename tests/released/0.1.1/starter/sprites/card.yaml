# A sprite of your own. Each use overrides the params that it names.
params:
  title: Title
  body: What it is about.
  tint: $accent

size: 340x260
background: $panel
radius: 24

children:
  dot: {circle: 28, x: 46, y: 50, fill: $tint}
  title: {text: $title, anchor: top-left, x: 32, y: 88, fontSize: 36, weight: 700}
  body:
    text: $body
    anchor: top-left
    x: 32
    y: 144
    w: $(self.w - 64)
    fontSize: 22
    lineHeight: 1.4
    color: $muted
