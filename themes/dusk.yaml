# An evening sky: thin, airy type, and a sun that sinks behind the horizon once the talk has begun.
theme: plain
background: linear-gradient(180deg, $(paper) 30%, $(horizon))

vars:
  paper: "#1a1230"
  horizon: "#3a1d40"
  ink: "#fbf1f0"
  muted: "#c9b2cc"
  surface: "#160f29"
  edge: "#47305c"
  accent: "#ffb38a"
  onAccent: "#1a1230"
  second: "#ff93bd"
  good: "#86e3c3"
  warm: "#ffd98a"
  bad: "#ff9494"
  codeTheme: dusk
  palette: [$accent, "#b7a4ff", $second, $good, $warm, $muted]
  titleWeight: 300
  titleTracking: -0.02
  coverSize: $(84 * canvas.unit)
  sectionSize: $(68 * canvas.unit)
  titleSize: $(52 * canvas.unit)
  bodySize: $(30 * canvas.unit)
  pageMargin: $(96 * canvas.unit)
  cornerRadius: $(20 * canvas.unit)
  glide: {tween: 1s, easing: [0.4, 0, 0.2, 1]}

defaults:
  markdown: {lineHeight: 1.44}

styles:
  dusk-page:
    children:
      sun:
        path: M0,1 A1,1 0 0 1 2,1 Z
        anchor: bottom
        x: $(canvas.w - pageMargin / 2)
        y: $(canvas.h)
        w: $(48 * canvas.unit)
        h: $(24 * canvas.unit)
        fill: "linear-gradient(180deg, #ffc98f, #ff6f9c)"
        z: -1
      title: {color: $accent}
  dusk-cover:
    style: dusk-page
    children:
      afterglow:
        rect: [$(canvas.w), $(canvas.h)]
        fill:
          center: [$(canvas.w / 2), $(canvas.h)]
          radius: $(0.55 * canvas.w)
          stops: ["#ff6f9c47", "#ff6f9c14 50%", "#ff6f9c00"]
        z: -2
      sun: {x: $(canvas.w / 2), w: $(260 * canvas.unit), h: $(130 * canvas.unit)}
      title: {anchor: bottom, x: $(canvas.w / 2), y: $(0.47 * canvas.h), h: $(0.38 * canvas.h), align: center, color: $ink}
      body:
        anchor: top
        x: $(canvas.w / 2)
        y: $(0.47 * canvas.h + 28 * canvas.unit)
        h: $(0.53 * canvas.h - 180 * canvas.unit)
        align: center

  page: {style: [plain-page, dusk-page]}
  image-right:
    style: [plain-image-right, dusk-page]
    children:
      sun: {x: $(pageMargin / 2)}
  image-left: {style: [plain-image-left, dusk-page]}
  center: {style: [plain-center, dusk-page]}
  cover: {style: [plain-cover, dusk-cover]}
  section:
    style: [plain-section, dusk-cover]
    children:
      afterglow: {opacity: 0.6}
      sun: {w: $(140 * canvas.unit), h: $(70 * canvas.unit)}
      title: {y: $(0.52 * canvas.h), color: $accent}
      body: {y: $(0.52 * canvas.h + 24 * canvas.unit), h: $(0.48 * canvas.h - 120 * canvas.unit)}
  quote:
    style: [plain-quote, dusk-page]
    children:
      body: {weight: 300, italic: true, fontSize: $(0.92 * titleSize)}
