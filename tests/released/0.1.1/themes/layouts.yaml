# The masters and styles that both themes share. They take their colours from the theme's vars.
vars:
  glide: {tween: 900ms, easing: [0.4, 0, 0.2, 1]}
defaults:
  markdown: {fontSize: 36}
  code: {fontSize: 28}
  chart: {colors: [$accent, $second, $good, $warm, $bad]}
  line: {stroke: $muted, strokeWidth: 3, gap: 8}
styles:
  # Masters. Each has a `title`, and a `mark` that travels between them.
  cover:
    with: $glide
    children:
      mark: {rect: 120x10, radius: 5, anchor: left, x: 120, y: 240, fill: $accent}
      title: {text: Title, fontSize: 88, weight: 700, letterSpacing: -2, anchor: left, x: 116, y: 330}
      subtitle: {text: "", fontSize: 34, color: $muted, anchor: left, x: 120, y: 424}
  page:
    with: $glide
    children:
      mark: {rect: 8x44, radius: 4, anchor: left, x: 80, y: 88, fill: $accent}
      title: {text: Title, fontSize: 46, weight: 700, letterSpacing: -0.5, anchor: left, x: 108, y: 88}
      number: {text: $(slide.number) / $(slide.count), fontSize: 18, color: $muted, anchor: right, x: 1200, y: 680}

  # Places on a page.
  body: {anchor: top-left, x: 108, y: 170, w: 1064}
  full: {x: 640, y: 400, w: 1120, h: 480}
  left: {anchor: left, x: 80, y: 400, w: 720, h: 480}
  aside: {anchor: left, x: 850, y: 400, w: 350, fontSize: 28}

  # Looks.
  card: {background: $surface, radius: 20}
  note: {fontSize: 24, color: $muted}
